// Package picture draws the demo shop's products.
package picture

// Subject is a product to draw.
type Subject struct {
	Name     string
	Category string // a slug
	Color    string // a word such as "Olive"; may be empty
}

// Draw returns a square image. The same subject always gives the same bytes.
func Draw(Subject) []byte { return nil }
