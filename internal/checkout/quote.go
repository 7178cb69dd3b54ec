package checkout

import (
	"context"

	"souk/internal/cart"
	"souk/internal/catalog"
	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/inventory"
	"souk/internal/money"
	"souk/internal/pricing"
)

// Quote is a cart at today's prices.
type Quote struct {
	*cart.Cart
	Lines            []QuoteLine
	UnavailableLines []UnavailableLine
	ShippingOptions  []ShippingOption
	ShippingOption   *ShippingOption
	Totals           pricing.Totals
}

// QuoteLine is a line that is for sale.
type QuoteLine struct {
	pricing.Line
	Variant   *catalog.Variant
	seenPrice *int64
}

// UnavailableLine is no longer for sale. It says nothing of the product, which may now be a draft.
type UnavailableLine struct {
	VariantID string
	Quantity  int
}

// ShippingOption is a way to deliver a cart.
type ShippingOption struct {
	ID    string
	Name  string
	Price money.Money
}

const standardShipping = "ship_standard"

// readProducts is the catalog's cached or fresh read.
type readProducts func(context.Context, []int64) (map[int64]*catalog.Product, error)

func quote(ctx context.Context, c *cart.Cart, read readProducts) (*Quote, error) {
	products, err := read(ctx, c.ProductIDs())
	if err != nil {
		return nil, err
	}
	q := &Quote{Cart: c}
	q.ShippingOptions = []ShippingOption{{ID: standardShipping, Name: "Standard shipping", Price: c.Currency.Of(0)}}
	q.ShippingOption = &q.ShippingOptions[0]

	var items []pricing.Item
	for _, line := range c.Lines {
		variant, price, err := offer(products, line.Variant, c.Currency)
		if err != nil {
			q.UnavailableLines = append(q.UnavailableLines, UnavailableLine{line.Variant.String(), line.Quantity})
			continue
		}
		q.Lines = append(q.Lines, QuoteLine{Variant: variant, seenPrice: line.SeenPrice})
		items = append(items, pricing.Item{Quantity: line.Quantity, UnitPrice: price})
	}

	var priced []pricing.Line
	priced, q.Totals = pricing.Price(items, q.ShippingOption.Price)
	for i := range q.Lines {
		q.Lines[i].Line = priced[i]
	}
	return q, nil
}

// offer returns a variant with its price, or the reason that it cannot be bought.
func offer(
	products map[int64]*catalog.Product, key ids.VariantKey, currency money.Currency,
) (*catalog.Variant, int64, error) {
	variant := products[key.Product].Variant(key.Variant)
	if variant == nil {
		return nil, 0, catalog.ErrNoVariant
	}
	if !variant.Product.ForSale() {
		return nil, 0, fault.New(fault.NotForSale, "the product is not for sale")
	}
	price, ok := variant.Prices[currency]
	if !ok {
		return nil, 0, fault.New(fault.NotForSale, "%s is not sold in %s", variant.FullName(), currency)
	}
	return variant, price, nil
}

func errUnavailable(line UnavailableLine) *fault.Error {
	return fault.New(fault.NotForSale, "%s is no longer for sale; remove it from the cart", line.VariantID)
}

func errOutOfStock(line QuoteLine, level inventory.Level) *fault.Error {
	return fault.New(fault.OutOfStock,
		"%s: %d wanted, %d available", line.Variant.FullName(), line.Quantity, level.Available())
}

// Warnings says what changed under the buyer, or now stands in the way of checkout.
func (c *Checkout) Warnings(ctx context.Context, q *Quote) ([]*fault.Error, error) {
	if q.Completed {
		return []*fault.Error{cart.ErrCompleted}, nil
	}
	stocks, err := c.Inventory.Displayed(ctx, q.ProductIDs())
	if err != nil {
		return nil, err
	}

	var warnings []*fault.Error
	for i, line := range q.UnavailableLines {
		warnings = append(warnings, errUnavailable(line).At("unavailableLines", i))
	}
	for i, line := range q.Lines {
		if stock := stocks[line.Variant.Product.ID]; !stock.Covers(line.Variant.ID, line.Quantity) {
			warnings = append(warnings, errOutOfStock(line, stock[line.Variant.ID]).At("lines", i))
		}
		if line.seenPrice != nil && *line.seenPrice != line.UnitPrice.Minor {
			warnings = append(warnings, fault.New(fault.TotalChanged, "%s was %s and is now %s",
				line.Variant.FullName(), q.Currency.Of(*line.seenPrice), line.UnitPrice).At("lines", i))
		}
	}
	return warnings, nil
}
