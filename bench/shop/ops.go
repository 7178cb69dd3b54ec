package shop

import (
	"embed"
	"regexp"

	"souk/bench/load"
)

//go:embed ops
var documents embed.FS

var comment = regexp.MustCompile(`#.*`)

var (
	productOp  = Operation("product")
	listingOp  = Operation("listing")
	searchOp   = Operation("search")
	suggestOp  = Operation("suggest")
	cartOp     = Operation("cart")
	checkoutOp = Operation("checkout")
	paymentOp  = Operation("payment")
	orderOp    = Operation("order")
	cancelOp   = Operation("cancel")
	watchOp    = Operation("watch")
	linkOp     = Operation("link")
)

// Operation reads a document from ops/.
func Operation(name string) load.Operation {
	document, err := documents.ReadFile("ops/" + name + ".graphql")
	if err != nil {
		panic(err)
	}
	return load.NewOperation("/graphql", comment.ReplaceAllString(string(document), ""))
}
