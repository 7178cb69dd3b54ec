package resolvers

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"souk/internal/search"
)

func (r queryResolver) Search(
	ctx context.Context, query *string, filter *search.Filter, sort *search.Sort, first *int, after *string, number *int,
) (*search.Result, error) {
	req := search.Request{
		Text:       value(query),
		Filter:     value(filter),
		Sort:       cmp.Or(value(sort), search.Relevance),
		Page:       pageOf(ctx, first, after),
		PageNumber: number,
	}
	for _, field := range graphql.CollectFieldsCtx(ctx, nil) {
		req.WithFacets = req.WithFacets || field.Name == "facets"
		req.WithPriceBuckets = req.WithPriceBuckets || field.Name == "priceBuckets"
	}
	result, err := r.Root.Search.Find(ctx, req)
	if err != nil {
		return nil, err
	}
	expectStock(ctx, result.Nodes)
	return result, nil
}
