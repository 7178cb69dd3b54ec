package search

import (
	"context"
	"slices"

	"golang.org/x/text/unicode/norm"

	"souk/internal/catalog"
	"souk/internal/inventory"
	"souk/store"
	"souk/store/index"
)

const writeBatch = 500

// write indexes the products as they are now. q must see what commits while it is open.
func (s *Search) write(ctx context.Context, q *store.Queries, to *index.Index, productIDs []int64) error {
	for batch := range slices.Chunk(productIDs, writeBatch) {
		// Taken first, so that the highest version goes to a reader that saw every announced change.
		// It may cost a transaction id, which would hold back the outbox's readers if q took it.
		version, err := s.db.NextSearchVersion(ctx)
		if err != nil {
			return err
		}
		products, err := load(ctx, q, batch)
		if err != nil {
			return err
		}
		rejections, err := to.Write(ctx, version, products)
		if err != nil {
			return err
		}
		// Trying these again would fail again, and keep every later change out of the index.
		for _, r := range rejections {
			s.log.Error("the cluster refused a product", "key", r.ID, "reason", r.Reason)
		}
	}
	return nil
}

func load(ctx context.Context, q *store.Queries, productIDs []int64) ([]index.Product, error) {
	products, err := catalog.Load(ctx, q, productIDs)
	if err != nil {
		return nil, err
	}
	stocks, err := inventory.Load(ctx, q, productIDs)
	if err != nil {
		return nil, err
	}
	sold, err := loadSales(ctx, q, productIDs)
	if err != nil {
		return nil, err
	}
	tree, err := catalog.LoadTree(ctx, q) // after the products, so it has their categories
	if err != nil {
		return nil, err
	}

	entries := make([]index.Product, len(productIDs))
	for i, id := range productIDs {
		if p := products[id]; p.ForSale() {
			entries[i] = describe(p, tree.Of(p), stocks[id])
		}
		entries[i].ID, entries[i].Sold = id, sold[id]
	}
	return entries, nil
}

func describe(p *catalog.Product, category *catalog.Category, stock inventory.Stock) index.Product {
	entry := index.Product{
		Active:   true,
		Category: p.CategoryID,
		Name:     norm.NFC.String(p.Name),
		Texts:    appendValues([]string{p.Description}, p.Attributes),
		Terms:    facetTerms(p.Attributes),
	}
	for _, c := range category.Lineage() {
		entry.Labels = append(entry.Labels, c.Name)
	}
	if p.Brand != nil {
		entry.Labels = append(entry.Labels, *p.Brand)
		entry.Terms = append(entry.Terms, store.FacetTerm{Key: store.BrandFacet, Value: *p.Brand})
	}
	for _, tag := range p.Tags {
		entry.Labels = append(entry.Labels, tag)
		entry.Terms = append(entry.Terms, store.FacetTerm{Key: store.TagFacet, Value: tag})
	}
	for _, v := range p.Variants {
		entry.Labels = appendValues(entry.Labels, v.Options)
		if v.SKU != nil {
			entry.SKUs = append(entry.SKUs, *v.SKU)
		}
		variant := index.Variant{Terms: facetTerms(v.Options), Prices: v.Prices, InStock: stock.Covers(v.ID, 1)}
		entry.Variants = append(entry.Variants, variant)
	}
	entry.Labels, entry.SKUs, entry.Texts = normalize(entry.Labels), normalize(entry.SKUs), normalize(entry.Texts)
	return entry
}

func appendValues(texts []string, attributes []catalog.Attribute) []string {
	for _, a := range attributes {
		texts = append(texts, a.Value)
	}
	return texts
}

func facetTerms(attributes []catalog.Attribute) []store.FacetTerm {
	var terms []store.FacetTerm
	for _, a := range attributes {
		if store.MayVary(a.Name) {
			terms = append(terms, store.FacetTerm{Key: a.Name, Value: a.Value})
		}
	}
	return terms
}

// normalize composes accents, and drops repeats so that many variants do not raise a score.
func normalize(texts []string) []string {
	for i, text := range texts {
		texts[i] = norm.NFC.String(text)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
