package catalog

import (
	"context"

	"souk/store"
	"souk/store/cache"
)

// slugEntry has id 0 for a slug that no product had in that generation.
type slugEntry struct {
	id         int64
	generation uint64
}

// ProductBySlug reads through the caches. It returns nil for an unknown slug.
func (c *Catalog) ProductBySlug(ctx context.Context, slug string) (*Product, error) {
	if len(slug) > maxSlug {
		return nil, nil
	}
	// An entry is checked against the product, not invalidated, so a stale one costs a second turn.
	for range 2 {
		entry, err := cache.Load(ctx, c.slugs, slug, func(ctx context.Context) (slugEntry, error) { return c.loadSlug(ctx, slug) })
		if err != nil || (entry.id == 0 && entry.generation == c.Generation()) {
			return nil, err
		}
		if entry.id != 0 {
			p, err := c.product(ctx, entry.id)
			if err != nil || (p != nil && p.Slug == slug) {
				return p, err
			}
		}
		c.slugs.Invalidate(slug)
	}
	return nil, nil
}

// loadSlug caches the product too. A new slug needs a trip to Postgres anyway, so Redis would only add more.
func (c *Catalog) loadSlug(ctx context.Context, slug string) (slugEntry, error) {
	defer c.dropAfterGap(c.gaps.Load())
	entry, lastEdit := slugEntry{generation: c.Generation()}, c.lastEdit.Load()
	found, err := fill(ctx, c, func(ctx context.Context, q *store.Queries) (map[int64]*Product, error) {
		rows, variantRows, err := q.ProductRowsOfSlug(ctx, slug)
		if err != nil {
			return nil, err
		}
		return assemble(rows, variantRows)
	})
	for _, p := range found {
		entry.id, p.shop = p.ID, c.shop
		// An edit meanwhile found no entry to drop. With no variants, the slug changed between the two reads.
		c.products.ComputeIfAbsent(p.ID, func() (_ *Product, stale bool) {
			return p, c.lastEdit.Load() != lastEdit || len(p.Variants) == 0
		})
	}
	return entry, err
}

func (c *Catalog) product(ctx context.Context, id int64) (*Product, error) {
	if p, ok := c.Cached(id); ok {
		return p, nil
	}
	products, err := c.Products(ctx, []int64{id})
	return products[id], err
}

// IDOfSlug asks Postgres. It returns 0 for an unknown slug.
func (c *Catalog) IDOfSlug(ctx context.Context, slug string) (int64, error) {
	id, err := c.db.ProductIDBySlug(ctx, slug)
	if store.IsNoRows(err) {
		return 0, nil
	}
	return id, err
}
