// Package merchant holds the use cases by which staff change the catalog and its stock.
package merchant

import (
	"context"

	"souk/internal/catalog"
	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/inventory"
	"souk/store"
)

// Desk runs each change in a transaction of its own. In its methods, editor is the staff member's
// key, or nil for the shop's own tools.
type Desk struct {
	DB        *store.DB
	Catalog   *catalog.Catalog
	Inventory *inventory.Inventory
}

// NewVariant is a variant with its opening stock, which is nil where stock is not tracked.
type NewVariant struct {
	catalog.VariantDetails
	OnHand *int
}

// CreateCategory adds a category.
func (d Desk) CreateCategory(ctx context.Context, n catalog.NewCategory) (category *catalog.Category, err error) {
	err = d.DB.InLockingTx(ctx, func(tx *store.Tx) error {
		category, err = d.Catalog.CreateCategory(ctx, tx, n)
		return fault.At(err, "input")
	})
	return category, err
}

// CreateProduct adds a product with its variants and their stock, all or nothing.
func (d Desk) CreateProduct(
	ctx context.Context, editor *int64, details catalog.Details, variants []NewVariant,
) (product *catalog.Product, err error) {
	err = d.DB.InLockingTx(ctx, func(tx *store.Tx) error {
		product, err = d.AddProduct(ctx, tx, editor, details, variants)
		return err
	})
	return product, err
}

// AddProduct is CreateProduct within the caller's transaction.
func (d Desk) AddProduct(
	ctx context.Context, tx *store.Tx, editor *int64, details catalog.Details, variants []NewVariant,
) (*catalog.Product, error) {
	variantDetails := make([]catalog.VariantDetails, len(variants))
	for i, v := range variants {
		variantDetails[i] = v.VariantDetails
	}
	product, err := d.Catalog.CreateProduct(ctx, tx, editor, details, variantDetails)
	if err != nil {
		return nil, err
	}

	var openings []inventory.Opening
	for i, v := range variants {
		if v.OnHand == nil {
			continue
		}
		if err := inventory.CheckOnHand(*v.OnHand); err != nil {
			return nil, fault.At(err, "input", "variants", i, "onHand")
		}
		openings = append(openings, inventory.Opening{Variant: product.Variants[i].Key(), OnHand: *v.OnHand})
	}
	return product, d.Inventory.Track(ctx, tx, editor, openings)
}

// UpdateProduct edits a product that is still at the given version.
func (d Desk) UpdateProduct(
	ctx context.Context, editor *int64, id int64, version int, edit func(*catalog.Details) error,
) (product *catalog.Product, err error) {
	err = d.DB.InLockingTx(ctx, func(tx *store.Tx) error {
		product, err = d.Catalog.UpdateProduct(ctx, tx, editor, id, version, edit)
		return err
	})
	return product, err
}

// UpdateVariant edits a variant that is still at the given version.
func (d Desk) UpdateVariant(
	ctx context.Context, editor *int64, key ids.VariantKey, version int, edit func(*catalog.VariantDetails) error,
) (variant *catalog.Variant, err error) {
	err = d.DB.InLockingTx(ctx, func(tx *store.Tx) error {
		variant, err = d.Catalog.UpdateVariant(ctx, tx, editor, key, version, edit)
		return err
	})
	return variant, err
}

// AdjustStock changes a variant's stock on hand, and returns the variant.
func (d Desk) AdjustStock(ctx context.Context, productID int64, a inventory.Adjustment) (*catalog.Variant, error) {
	products, err := d.Catalog.FreshProducts(ctx, []int64{productID})
	if err != nil {
		return nil, err
	}
	variant := products[productID].Variant(a.VariantID)
	if variant == nil {
		return nil, catalog.ErrNoVariant.At("input", "variantId")
	}
	err = d.DB.InLockingTx(ctx, func(tx *store.Tx) error { return d.Inventory.Adjust(ctx, tx, a) })
	return variant, fault.At(err, "input")
}
