package catalog

import (
	"context"
	"fmt"

	"souk/internal/outbox"
	"souk/store"
)

// CreateProducts adds many products by COPY. They come with ids from NextProductIDs and with free
// slugs; it gives their variants ids.
func (c *Catalog) CreateProducts(ctx context.Context, tx *store.Tx, products []*Product) error {
	rows := make([]store.CopyProductsParams, len(products))
	events := make([]outbox.Event, len(products))
	var variants []*Variant
	for i, p := range products {
		if err := p.clean(); err != nil {
			return fmt.Errorf("product %s: %w", p.Slug, err)
		}
		rows[i] = store.CopyProductsParams{
			ID:              p.ID,
			Slug:            p.Slug,
			Name:            p.Name,
			Description:     plainText(p.DescriptionHTML),
			DescriptionHTML: p.DescriptionHTML,
			Brand:           p.Brand,
			Status:          string(p.Status),
			CategoryID:      p.CategoryID,
			Tags:            p.Tags,
			Attributes:      encode(p.Attributes),
			Images:          encode(p.Images),
		}
		events[i] = outbox.Event{Topic: outbox.ProductChanged, Subject: p.GlobalID(), Version: 1}
		variants = append(variants, p.Variants...)
	}
	if _, err := tx.CopyProducts(ctx, rows); err != nil {
		return err
	}
	if err := copyVariants(ctx, tx, variants); err != nil {
		return err
	}
	return c.changed(ctx, tx, events...)
}

func copyVariants(ctx context.Context, tx *store.Tx, variants []*Variant) error {
	variantIDs, err := tx.NextVariantIDs(ctx, int32(len(variants)))
	if err != nil {
		return err
	}
	rows := make([]store.CopyVariantsParams, len(variants))
	for i, v := range variants {
		if err := v.clean(); err != nil {
			return fmt.Errorf("a variant of %s: %w", v.Product.Slug, err)
		}
		v.ID = variantIDs[i]
		rows[i] = store.CopyVariantsParams{
			ID:              v.ID,
			ProductID:       v.Product.ID,
			SKU:             v.SKU,
			Options:         encode(v.Options),
			Prices:          encode(v.Prices),
			CompareAtPrices: encode(v.CompareAtPrices),
			WeightGrams:     int32(v.WeightGrams),
			NeedsShipping:   !v.NoShipping,
			TaxClass:        v.TaxClass,
			PurchaseLimit:   v.PurchaseLimit,
		}
	}
	_, err = tx.CopyVariants(ctx, rows)
	return err
}
