package store

import (
	"context"
	"fmt"
)

func (s *searcher) countFacets(ctx context.Context) error {
	if !s.query.CountFacets {
		return nil
	}
	filter := s.query.Filter
	for _, choice := range filter.Facets {
		if err := s.countTerms(ctx, filter.Without(choice.Key), &choice.Key); err != nil {
			return err
		}
	}
	if err := s.countTerms(ctx, filter, nil); err != nil {
		return err
	}
	return s.countCategories(ctx, filter.Without(CategoryFacet))
}

func (s *searcher) countCategories(ctx context.Context, filter SearchFilter) error {
	b := s.statement(filter)
	sql := fmt.Sprintf("SELECT category_id, count(*) FROM (%s) p WHERE category_id IS NOT NULL GROUP BY 1", b.matches())
	var id int64
	var products int
	return s.each(ctx, sql, b.args, []any{&id, &products}, func() { s.answer.Categories[id] = products })
}

// countTerms counts the values of one facet, or of all when only is nil.
func (s *searcher) countTerms(ctx context.Context, filter SearchFilter, only *string) error {
	b := s.statement(filter)
	sql := fmt.Sprintf(`
		WITH p AS MATERIALIZED (%[1]s),
		lists AS (
			SELECT id, attributes FROM p
			UNION ALL SELECT p.id, v.options FROM p JOIN variants v ON %[2]s
		),
		terms (id, key, value) AS (
			SELECT id, '%[4]s', brand FROM p WHERE brand IS NOT NULL
			UNION SELECT id, '%[5]s', unnest(tags) FROM p
			UNION SELECT id, a ->> 'name', a ->> 'value'
			FROM lists, jsonb_array_elements(nullif(attributes, 'null')) a
			WHERE a ->> 'name' NOT IN ('%[3]s', '%[4]s', '%[5]s')
		)
		SELECT key, value, count(*) FROM terms
		WHERE %[6]s IS NULL OR key = %[6]s
		GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT %[7]d`,
		b.matches(), b.variantConditions(), CategoryFacet, BrandFacet, TagFacet, b.bind(only, "text"), MaxCountedValues)

	var term FacetTerm
	var products int
	return s.each(ctx, sql, b.args, []any{&term.Key, &term.Value, &products}, func() { s.answer.Count(term, products) })
}

func (s *searcher) countPrices(ctx context.Context) error {
	if s.query.PriceEdges == nil {
		return nil
	}
	b := s.statement(s.query.Filter.WithoutPrice())
	sql := fmt.Sprintf(`
		SELECT width_bucket(%[1]s, %[2]s), count(DISTINCT p.id)
		FROM (%[3]s) p JOIN variants v ON %[4]s
		WHERE %[1]s IS NOT NULL
		GROUP BY 1`,
		b.price(), b.bind(s.query.PriceEdges, "bigint[]"), b.matches(), b.variantConditions())

	var band, products int
	return s.each(ctx, sql, b.args, []any{&band, &products}, func() { s.answer.PriceBands[band] = products })
}
