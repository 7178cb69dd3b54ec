package catalog

import (
	"context"
	"crypto/rand"
	"strings"

	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/outbox"
	"souk/store"
)

// CreateProduct adds a product with its variants, which keep their order. An empty slug is made
// from the name. editor is the staff member's key, or nil for the shop's own tools.
func (c *Catalog) CreateProduct(
	ctx context.Context, tx *store.Tx, editor *int64, details Details, variants []VariantDetails,
) (*Product, error) {
	slugGiven := details.Slug != ""
	if !slugGiven {
		details.Slug = slugOf(details.Name)
	}
	if err := details.clean(); err != nil {
		return nil, fault.At(err, "input")
	}
	if len(variants) == 0 || len(variants) > maxVariants {
		return nil, fault.New(fault.Invalid, "a product has from 1 to %d variants", maxVariants).At("input", "variants")
	}
	for i := range variants {
		if err := variants[i].clean(); err != nil {
			return nil, fault.At(err, "input", "variants", i)
		}
	}

	id, err := insertProduct(ctx, tx, editor, details)
	if store.IsNoRows(err) && !slugGiven {
		details.Slug += "-" + strings.ToLower(rand.Text()[:6])
		id, err = insertProduct(ctx, tx, editor, details)
	}
	if err != nil {
		return nil, explain(err, details)
	}

	rows := make([]store.InsertVariantsParams, len(variants))
	for i, v := range variants {
		rows[i] = store.InsertVariantsParams{
			ProductID:       id,
			SKU:             v.SKU,
			Options:         encode(v.Options),
			Prices:          encode(v.Prices),
			CompareAtPrices: encode(v.CompareAtPrices),
			WeightGrams:     int32(v.WeightGrams),
			NeedsShipping:   !v.NoShipping,
			TaxClass:        v.TaxClass,
			PurchaseLimit:   v.PurchaseLimit,
			EditedBy:        editor,
		}
	}
	if _, err := tx.InsertVariants(ctx, rows); err != nil {
		return nil, err
	}
	return c.finishEdit(ctx, tx, id)
}

// insertProduct finds no row when the slug is taken, which leaves the transaction usable.
func insertProduct(ctx context.Context, tx *store.Tx, editor *int64, d Details) (int64, error) {
	return tx.InsertProduct(ctx, store.InsertProductParams{
		Slug:            d.Slug,
		Name:            d.Name,
		Description:     plainText(d.DescriptionHTML),
		DescriptionHTML: d.DescriptionHTML,
		Brand:           d.Brand,
		Status:          string(d.Status),
		CategoryID:      d.CategoryID,
		Tags:            d.Tags,
		Attributes:      encode(d.Attributes),
		Images:          encode(d.Images),
		EditedBy:        editor,
	})
}

// UpdateProduct applies edit to the product's details, if they are still at the given version.
func (c *Catalog) UpdateProduct(
	ctx context.Context, tx *store.Tx, editor *int64, id int64, version int, edit func(*Details) error,
) (*Product, error) {
	p, err := beginEdit(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	if p == nil {
		return nil, fault.New(fault.NotFound, "there is no such product").At("id")
	}
	if p.Version != version {
		return nil, errConflict("product", p.Version)
	}
	if err := edit(&p.Details); err != nil {
		return nil, fault.At(err, "input")
	}
	if err := p.clean(); err != nil {
		return nil, fault.At(err, "input")
	}

	err = tx.UpdateProduct(ctx, store.UpdateProductParams{
		ID:              id,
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
		EditedBy:        editor,
	})
	if err != nil {
		return nil, explain(err, p.Details)
	}
	return c.finishEdit(ctx, tx, id)
}

// UpdateVariant applies edit to the variant's details, if they are still at the given version.
func (c *Catalog) UpdateVariant(
	ctx context.Context, tx *store.Tx, editor *int64, key ids.VariantKey, version int, edit func(*VariantDetails) error,
) (*Variant, error) {
	p, err := beginEdit(ctx, tx, key.Product)
	if err != nil {
		return nil, err
	}
	v := p.Variant(key.Variant)
	if v == nil {
		return nil, ErrNoVariant.At("id")
	}
	if v.Version != version {
		return nil, errConflict("variant", v.Version)
	}
	if err := edit(&v.VariantDetails); err != nil {
		return nil, fault.At(err, "input")
	}
	if err := v.clean(); err != nil {
		return nil, fault.At(err, "input")
	}

	err = tx.UpdateVariant(ctx, store.UpdateVariantParams{
		ID:              v.ID,
		SKU:             v.SKU,
		Options:         encode(v.Options),
		Prices:          encode(v.Prices),
		CompareAtPrices: encode(v.CompareAtPrices),
		WeightGrams:     int32(v.WeightGrams),
		NeedsShipping:   !v.NoShipping,
		TaxClass:        v.TaxClass,
		PurchaseLimit:   v.PurchaseLimit,
		EditedBy:        editor,
	})
	if err != nil {
		return nil, err
	}
	p, err = c.finishEdit(ctx, tx, p.ID)
	return p.Variant(v.ID), err
}

// ErrNoVariant refuses an id that names no variant.
var ErrNoVariant = fault.New(fault.NotFound, "there is no such variant")

func errConflict(what string, current int) error {
	return fault.New(fault.VersionConflict, "the %s has changed: it is now at version %d", what, current).At("version")
}

// explain turns a broken constraint into a refusal.
func explain(err error, d Details) error {
	switch {
	case store.IsNoRows(err), store.Violates(err, "products_slug_key"):
		return fault.At(errSlugTaken(d.Slug), "input")
	case store.Violates(err, "products_category_id_fkey"):
		return errNoCategory.At("input", "categoryId")
	}
	return err
}

// beginEdit locks a product and returns a private copy of it, or nil.
func beginEdit(ctx context.Context, tx *store.Tx, id int64) (*Product, error) {
	if err := tx.RaiseProductRevision(ctx, id); err != nil {
		return nil, err
	}
	products, err := Load(ctx, tx.Queries, []int64{id})
	return products[id], err
}

// finishEdit returns the product as stored, and records the change.
func (c *Catalog) finishEdit(ctx context.Context, tx *store.Tx, id int64) (*Product, error) {
	products, err := c.load(ctx, tx.Queries, []int64{id})
	if err != nil {
		return nil, err
	}
	p := products[id]
	return p, c.changed(ctx, tx, outbox.Event{Topic: outbox.ProductChanged, Subject: p.GlobalID(), Version: p.Revision})
}
