// Package pricing turns quantities and unit prices into what the buyer owes. It does no I/O.
package pricing

import "souk/internal/money"

// Within these bounds no sum can overflow an int64.
const (
	MaxUnitPrice = 1_000_000_000_000 // minor units
	MaxQuantity  = 10_000
	MaxLines     = 250
)

// Item is a quantity of one thing, with its unit price in minor units.
type Item struct {
	Quantity  int
	UnitPrice int64
}

// Line is a priced item.
type Line struct {
	Quantity  int
	UnitPrice money.Money
	Discount  money.Money
	Tax       money.Money
	Total     money.Money
}

// Totals obey total = subtotal - discount + shipping, plus tax unless it is included.
type Totals struct {
	Subtotal    money.Money
	Discount    money.Money
	Shipping    money.Money
	Tax         money.Money
	TaxIncluded bool
	Total       money.Money
	StoreCredit money.Money
}

// Due is what remains to be paid after store credit.
func (t Totals) Due() money.Money {
	return t.Total.Currency.Of(t.Total.Minor - t.StoreCredit.Minor)
}

// Price returns a line for each item, in order, and their totals.
func Price(items []Item, shipping money.Money) ([]Line, Totals) {
	currency := shipping.Currency
	zero := currency.Of(0)

	var subtotal int64
	lines := make([]Line, len(items))
	for i, item := range items {
		total := item.UnitPrice * int64(item.Quantity)
		subtotal += total
		lines[i] = Line{
			Quantity:  item.Quantity,
			UnitPrice: currency.Of(item.UnitPrice),
			Discount:  zero,
			Tax:       zero,
			Total:     currency.Of(total),
		}
	}
	return lines, Totals{
		Subtotal:    currency.Of(subtotal),
		Discount:    zero,
		Shipping:    shipping,
		Tax:         zero,
		Total:       currency.Of(subtotal + shipping.Minor),
		StoreCredit: zero,
	}
}
