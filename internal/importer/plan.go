package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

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
	stated    map[int64]int // what files last said was on hand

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
	if err := p.checkRevision(in, stored, matches, stock); err != nil {
		return err
	}
	r := &catalog.Revision{Product: stored, Details: in.over(stored.Details)}
	// Two categories may have one path, so a product that is at the path stays where it is.
	if in.Has.Any(shopfile.HasCategory) && !slices.Equal(in.Category, path) {
		if r.Details.CategoryID, err = p.category(ctx, in.Category); err != nil {
			return err
		}
	}

	openings, restocked := len(p.openings), false
	for i, match := range matches {
		v := &catalog.Variant{VariantDetails: in.variants[i], Product: stored}
		if match != nil {
			v.ID, v.VariantDetails = match.ID, in.variantOver(i, match.VariantDetails)
		}
		r.Variants = append(r.Variants, v)
		restocked = p.count(in, i, v, stock) || restocked
	}
	if kept := len(stored.Variants) - len(matches) + added(matches); kept > 0 && added(matches) > 0 {
		message := fmt.Sprintf("the file adds variants and leaves out %d that the shop has, which stay for sale", kept)
		p.problems = append(p.problems, warning(in.Problem([]string{"variants"}, message)))
	}
	// A variant that begins to be counted changes what the search index says of its product.
	written := r.DropUnchanged() || len(p.openings) > openings
	if written {
		p.revisions = append(p.revisions, r)
	}
	if written || restocked {
		p.Updated++
	} else {
		p.Unchanged++
	}
	return nil
}

func added(matches []*catalog.Variant) (count int) {
	for _, match := range matches {
		if match == nil {
			count++
		}
	}
	return count
}

func (p *plan) checkRevision(in *incoming, stored *catalog.Product, matches []*catalog.Variant, stock inventory.Stock) (err error) {
	hasOptions := slices.ContainsFunc(stored.Variants, func(v *catalog.Variant) bool { return len(v.Options) > 0 })
	for i, match := range matches {
		// Nothing would tell it from the others, so it is a row that failed to name one of them.
		if v := in.variants[i]; match == nil && len(v.Options) == 0 && (hasOptions || (v.SKU == nil && len(stored.Variants) > 0)) {
			unknown := fault.New(fault.NotFound, "the row names none of the product's variants by its SKU or its options")
			err = cmp.Or(err, error(unknown.At("variants", i, "sku")))
		}
		if match != nil && p.isNews(in, i, match.ID) {
			err = cmp.Or(err, fault.At(stock[match.ID].CheckRecount(*in.Variants[i].OnHand), "variants", i, "onHand"))
		}
	}
	return cmp.Or(err, catalog.CheckVariantCount(len(stored.Variants)+added(matches)))
}

// isNews reports whether the file gives a count that the last one did not. Taking the same count
// twice would put back on sale what has shipped in between.
func (p *plan) isNews(in *incoming, i int, variantID int64) bool {
	onHand := in.Variants[i].OnHand
	stated, known := p.stated[variantID]
	return onHand != nil && in.ScopeOf(i).Has.Any(shopfile.HasStock) && (!known || *onHand != stated)
}

// count plans a variant's stock, and reports whether a tracked count changes.
func (p *plan) count(in *incoming, i int, v *catalog.Variant, stock inventory.Stock) bool {
	level, tracked := stock[v.ID]
	keep := func(why string) {
		message := fmt.Sprintf("the shop keeps its count of %d: %s", level.OnHand, why)
		p.problems = append(p.problems, warning(in.Problem([]string{"variants", strconv.Itoa(i), "onHand"}, message)))
	}
	switch onHand := in.Variants[i].OnHand; {
	case v.ID != 0 && !in.ScopeOf(i).Has.Any(shopfile.HasStock):
	case !tracked && onHand != nil:
		p.openings = append(p.openings, opening{v, *onHand})
	case !tracked:
	case onHand == nil:
		keep("the file gives none")
	case p.isNews(in, i, v.ID):
		p.recounts[v.ID] = *onHand
		return *onHand != level.OnHand
	case *onHand != level.OnHand:
		keep("the file's was taken before; the reset stock option takes it again")
	}
	return false
}
