// Package graph is gqlgen's output for schema.graphqls, and the scalars that it needs.
package graph

import (
	"souk/internal/catalog"
	"souk/internal/order"
	"souk/internal/page"
)

// Node is an object that the `node` field can return.
type Node interface {
	GlobalID() string
}

// gqlgen binds to names, so generic types get one here.
type (
	// ProductEdge is a product with its cursor.
	ProductEdge = page.Edge[*catalog.Product]
	// VariantEdge is a variant with its cursor.
	VariantEdge = page.Edge[*catalog.Variant]
	// OrderEdge is an order with its cursor.
	OrderEdge = page.Edge[*order.Order]
	// OrderConnection is a page of orders.
	OrderConnection = page.Page[*order.Order]
)
