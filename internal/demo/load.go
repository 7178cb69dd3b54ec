package demo

import (
	"context"
	"errors"
	"fmt"

	"souk/internal/catalog"
	"souk/internal/merchant"
	"souk/internal/money"
	"souk/store"
)

// Load adds the demo catalog, all or nothing, to a shop that has none. It returns how many products it added.
func Load(ctx context.Context, desk merchant.Desk, currencies money.Currencies) (added int, err error) {
	tree, err := desk.Catalog.Tree(ctx)
	if err != nil || len(tree.Roots) > 0 {
		return 0, err
	}
	if existing, err := desk.DB.ProductIDsAfter(ctx, 0, 1); err != nil || len(existing) > 0 {
		return 0, err
	}

	categories, products := Catalog()
	return len(products), desk.DB.InTx(ctx, func(tx *store.Tx) error {
		keys := map[string]*int64{}
		for _, c := range categories {
			created, err := desk.Catalog.CreateCategory(ctx, tx, catalog.NewCategory{Name: c.Name, Slug: c.Slug, ParentID: keys[c.Parent]})
			if err != nil {
				return err
			}
			keys[c.Slug] = &created.ID
		}
		for _, p := range products {
			if err := addProduct(ctx, desk, tx, p, keys[p.Category], currencies); err != nil {
				return fmt.Errorf("add %s: %w", p.Slug, err)
			}
		}
		return nil
	})
}

func addProduct(ctx context.Context, desk merchant.Desk, tx *store.Tx, p Product, category *int64, currencies money.Currencies) error {
	variants := make([]merchant.NewVariant, len(p.Variants))
	for i, v := range p.Variants {
		current, currentErr := pricesIn(currencies, v.Prices)
		former, formerErr := pricesIn(currencies, v.CompareAt)
		if err := errors.Join(currentErr, formerErr); err != nil {
			return err
		}
		variants[i] = merchant.NewVariant{
			OnHand:         v.OnHand,
			VariantDetails: catalog.VariantDetails{SKU: &v.SKU, Options: attributes(v.Options), Prices: current, CompareAtPrices: former},
		}
	}
	_, err := desk.AddProduct(ctx, tx, nil, catalog.Details{
		Name:            p.Name,
		Slug:            p.Slug,
		DescriptionHTML: p.DescriptionHTML,
		Brand:           &p.Brand,
		Status:          catalog.Active,
		CategoryID:      category,
		Tags:            p.Tags,
		Attributes:      attributes(p.Attributes),
	}, variants)
	return err
}

func pricesIn(currencies money.Currencies, amounts map[string]string) (catalog.Prices, error) {
	kept := catalog.Prices{}
	for _, currency := range currencies {
		amount, ok := amounts[string(currency)]
		if !ok {
			continue
		}
		price, err := money.Parse(money.Decimal(amount), currency)
		if err != nil {
			return nil, err
		}
		kept[currency] = price.Minor
	}
	return kept, nil
}

func attributes(pairs []Pair) []catalog.Attribute {
	list := make([]catalog.Attribute, len(pairs))
	for i, pair := range pairs {
		list[i] = catalog.Attribute(pair)
	}
	return list
}
