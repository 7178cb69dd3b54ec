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
	productOp  = operation("product")
	listingOp  = operation("listing")
	searchOp   = operation("search")
	suggestOp  = operation("suggest")
	cartOp     = operation("cart")
	checkoutOp = operation("checkout")
	paymentOp  = operation("payment")
	orderOp    = operation("order")
	cancelOp   = operation("cancel")
	watchOp    = operation("watch")
)

func operation(name string) load.Operation {
	document, err := documents.ReadFile("ops/" + name + ".graphql")
	if err != nil {
		panic(err)
	}
	return load.NewOperation("/graphql", comment.ReplaceAllString(string(document), ""))
}
