package resolvers

import (
	"cmp"
	"context"

	"souk/graph"
	"souk/internal/catalog"
	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/inventory"
	"souk/internal/merchant"
	"souk/internal/money"
)

func editor(ctx context.Context) *int64 { return &viewer(ctx).ID }

func isFalse(given *bool) bool { return given != nil && !*given }

func productPayload(p *catalog.Product, err error) (*graph.ProductPayload, error) {
	p, refusals, err := outcome(p, err)
	return &graph.ProductPayload{Product: p, UserErrors: refusals}, err
}

func variantPayload(v *catalog.Variant, err error) (*graph.VariantPayload, error) {
	v, refusals, err := outcome(v, err)
	return &graph.VariantPayload{Variant: v, UserErrors: refusals}, err
}

func (r mutationResolver) CategoryCreate(ctx context.Context, in graph.CategoryCreateInput) (*graph.CategoryPayload, error) {
	n := catalog.NewCategory{Name: in.Name, Slug: value(in.Slug), ParentID: ids.Category.ParseOptional(in.ParentID)}
	category, refusals, err := outcome(r.Merchant.CreateCategory(ctx, n))
	return &graph.CategoryPayload{Category: category, UserErrors: refusals}, err
}

func (r mutationResolver) ProductCreate(ctx context.Context, in graph.ProductCreateInput) (*graph.ProductPayload, error) {
	variants := make([]merchant.NewVariant, len(in.Variants))
	for i, given := range in.Variants {
		v := &variants[i]
		v.SKU, v.Options, v.OnHand = given.Sku, given.Options, given.OnHand
		v.WeightGrams, v.NoShipping = value(given.WeightGrams), isFalse(given.NeedsShipping)
		v.TaxClass, v.PurchaseLimit = given.TaxClass, given.PurchaseLimit
		err := cmp.Or(
			r.setPrices(&v.Prices, "prices", given.Prices),
			r.setPrices(&v.CompareAtPrices, "compareAtPrices", given.CompareAtPrices),
		)
		if err != nil {
			return productPayload(nil, fault.At(err, "input", "variants", i))
		}
	}
	details := catalog.Details{
		Name:            in.Name,
		Slug:            value(in.Slug),
		DescriptionHTML: value(in.DescriptionHTML),
		Brand:           in.Brand,
		Status:          cmp.Or(value(in.Status), catalog.Draft),
		CategoryID:      ids.Category.ParseOptional(in.CategoryID),
		Tags:            in.Tags,
		Attributes:      in.Attributes,
		Images:          in.Images,
	}
	return productPayload(r.Merchant.CreateProduct(ctx, editor(ctx), details, variants))
}

func (r mutationResolver) ProductUpdate(
	ctx context.Context, id string, version int, in graph.ProductUpdateInput,
) (*graph.ProductPayload, error) {
	edit := func(d *catalog.Details) error {
		assignValue(&d.Name, in.Name)
		assignValue(&d.Slug, in.Slug)
		assignValue(&d.DescriptionHTML, in.DescriptionHTML)
		assignValue(&d.Status, in.Status)
		assign(&d.Brand, in.Brand)
		assign(&d.Tags, in.Tags)
		assign(&d.Attributes, in.Attributes)
		assign(&d.Images, in.Images)
		if categoryID, ok := in.CategoryID.ValueOK(); ok {
			d.CategoryID = ids.Category.ParseOptional(categoryID)
		}
		return nil
	}
	return productPayload(r.Merchant.UpdateProduct(ctx, editor(ctx), ids.Product.Parse(id), version, edit))
}

func (r mutationResolver) VariantUpdate(
	ctx context.Context, id string, version int, in graph.VariantUpdateInput,
) (*graph.VariantPayload, error) {
	edit := func(d *catalog.VariantDetails) (err error) {
		assign(&d.SKU, in.Sku)
		assign(&d.Options, in.Options)
		assignValue(&d.WeightGrams, in.WeightGrams)
		assign(&d.TaxClass, in.TaxClass)
		assign(&d.PurchaseLimit, in.PurchaseLimit)
		if given, ok := in.NeedsShipping.ValueOK(); ok {
			d.NoShipping = isFalse(given)
		}
		if given, ok := in.Prices.ValueOK(); ok {
			err = r.setPrices(&d.Prices, "prices", given)
		}
		if given, ok := in.CompareAtPrices.ValueOK(); ok && err == nil {
			err = r.setPrices(&d.CompareAtPrices, "compareAtPrices", given)
		}
		return err
	}
	return variantPayload(r.Merchant.UpdateVariant(ctx, editor(ctx), ids.ParseVariant(id), version, edit))
}

func (r mutationResolver) InventoryAdjust(ctx context.Context, in graph.InventoryAdjustInput) (*graph.VariantPayload, error) {
	key := ids.ParseVariant(in.VariantID)
	return variantPayload(r.Merchant.AdjustStock(ctx, key.Product, inventory.Adjustment{
		VariantID:      key.Variant,
		Delta:          in.Delta,
		Reason:         in.Reason,
		IdempotencyKey: in.IdempotencyKey,
		Editor:         editor(ctx),
	}))
}

func (r *Root) setPrices(target *catalog.Prices, field string, given []graph.MoneyInput) (err error) {
	amounts := make([]money.Money, len(given))
	for i, in := range given {
		if amounts[i], err = money.Parse(in.Amount, in.Currency); err != nil {
			return fault.At(err, field, i, "amount")
		}
	}
	*target, err = r.Catalog.NewPrices(amounts)
	return fault.At(err, field)
}
