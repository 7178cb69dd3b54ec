package search

import (
	"context"
	"slices"

	"souk/internal/catalog"
	"souk/internal/page"
	"souk/store"
)

// Find returns one page of hits.
func (s *Search) Find(ctx context.Context, req Request) (*Result, error) {
	tree, err := s.products.Tree(ctx)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(req, tree, s.currencies)
	if err != nil {
		return nil, err
	}
	g, err := newPager(req, p)
	if err != nil {
		return nil, err
	}

	answer, ok := s.askCluster(ctx, g.limit(p.SearchQuery, false))
	if !ok {
		if answer, err = s.askPostgres(ctx, g.limit(p.SearchQuery, true)); err != nil {
			return nil, err
		}
	}

	result := &Result{TotalCount: answer.Total, Degraded: !ok}
	if req.WithFacets {
		result.Facets = p.facets(answer)
	}
	if req.WithPriceBuckets {
		result.PriceBuckets = priceBuckets(answer.PriceBands, p.Filter.Currency)
	}
	result.Page, err = s.hydrate(ctx, g, answer.Hits, result.Degraded)
	return result, err
}

func (s *Search) hydrate(
	ctx context.Context, g pager, hits []store.SearchHit, degraded bool,
) (page.Page[*catalog.Product], error) {
	productIDs := make([]int64, min(len(hits), g.first))
	for i := range productIDs {
		productIDs[i] = hits[i].ID
	}
	found := page.Page[*catalog.Product]{
		HasNext:     len(hits) > g.first,
		HasPrevious: g.seen > 0,
		Cursor: func(p *catalog.Product) string {
			i := slices.Index(productIDs, p.ID)
			return g.cursor(hits[i], i, degraded)
		},
	}

	byID, err := s.products.Products(ctx, productIDs)
	for _, id := range productIDs {
		// The index may not have heard yet that a product was withdrawn.
		if p := byID[id]; p.ForSale() {
			found.Nodes = append(found.Nodes, p)
		}
	}
	return found, err
}
