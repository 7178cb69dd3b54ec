package importer

import (
	"cmp"
	"context"
	"slices"

	"souk/internal/catalog"
	"souk/internal/fault"
	"souk/internal/inventory"
	"souk/internal/shopfile"
)

// plan is what a batch of products will write.
type plan struct {
	outcome
	created   []*catalog.Product
	derived   []*catalog.Product // those of created whose slug the file did not give
	revisions []*catalog.Revision
	openings  []opening
	recounts  map[int64]int // on hand, by variant

	// category finds the category at a path, or makes it.
	category func(ctx context.Context, path []string) (*int64, error)
}

// opening is the first count of a variant that may have no id yet.
type opening struct {
	variant *catalog.Variant
	onHand  int
}

func (p *plan) create(ctx context.Context, in *incoming) (err error) {
	if !in.Has.Any(shopfile.HasName) {
		return fault.New(fault.NotFound, "the shop has no such product, and the file has no names for new ones").At("slug")
	}
	product := &catalog.Product{Details: in.details}
	if product.CategoryID, err = p.category(ctx, in.Category); err != nil {
		return err
	}
	for i, details := range in.variants {
		v := &catalog.Variant{VariantDetails: details, Product: product}
		product.Variants = append(product.Variants, v)
		if onHand := in.Variants[i].OnHand; onHand != nil {
			p.openings = append(p.openings, opening{v, *onHand})
		}
	}
	if in.Slug == "" {
		product.ImportKey, p.derived = &in.Key, append(p.derived, product)
	}
	p.created = append(p.created, product)
	p.Created++
	return nil
}

// revise keeps the variants that the file does not list.
func (p *plan) revise(ctx context.Context, in *incoming, stored *catalog.Product, path []string, stock inventory.Stock) (err error) {
	matches := matchVariants(in.variants, stored.Variants)
	if err := checkRevision(in, stored, matches, stock); err != nil {
		return err
	}
	r := &catalog.Revision{Product: stored, Details: in.over(stored.Details)}
	// Two categories may have one path, so a product that is at the path stays where it is.
	if in.Has.Any(shopfile.HasCategory) && !slices.Equal(in.Category, path) {
		if r.Details.CategoryID, err = p.category(ctx, in.Category); err != nil {
			return err
		}
	}

	openings, recounts := len(p.openings), len(p.recounts)
	for i, match := range matches {
		v := &catalog.Variant{VariantDetails: in.variants[i], Product: stored}
		if match != nil {
			v.ID, v.VariantDetails = match.ID, in.variantOver(i, match.VariantDetails)
		}
		r.Variants = append(r.Variants, v)
		p.count(in, i, v, stock)
	}
	// A variant that begins to be counted changes what the search index says of its product.
	written := r.DropUnchanged() || len(p.openings) > openings
	if written {
		p.revisions = append(p.revisions, r)
	}
	if written || len(p.recounts) > recounts {
		p.Updated++
	} else {
		p.Unchanged++
	}
	return nil
}

func checkRevision(in *incoming, stored *catalog.Product, matches []*catalog.Variant, stock inventory.Stock) (err error) {
	variants := len(stored.Variants)
	for i, match := range matches {
		if onHand := in.Variants[i].OnHand; match == nil {
			variants++
		} else if onHand != nil && in.Has.Any(shopfile.HasStock) {
			err = cmp.Or(err, fault.At(stock[match.ID].CheckRecount(*onHand), "variants", i, "onHand"))
		}
	}
	return cmp.Or(err, catalog.CheckVariantCount(variants))
}

func (p *plan) count(in *incoming, i int, v *catalog.Variant, stock inventory.Stock) {
	level, tracked := stock[v.ID]
	switch onHand := in.Variants[i].OnHand; {
	case v.ID != 0 && !in.Has.Any(shopfile.HasStock):
	case onHand != nil && !tracked:
		p.openings = append(p.openings, opening{v, *onHand})
	case onHand != nil && *onHand != level.OnHand:
		p.recounts[v.ID] = *onHand
	case onHand == nil && tracked:
		kept := fault.New(fault.Invalid, "the file gives no count, so the shop keeps its own of %d", level.OnHand)
		p.problems = append(p.problems, warning(problem(in.Problem, kept.At("variants", i, "onHand"))))
	}
}
