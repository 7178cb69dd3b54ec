package pricing

// Refund returns what was paid for the first units of the line. They bear the odd minor units of
// discount and tax, so however a line is refunded, the pieces sum to it.
func (l Line) Refund(units int, taxIncluded bool) int64 {
	part := func(amount int64) int64 { return FirstUnits(amount, int64(l.Quantity), int64(units)) }
	paid := l.UnitPrice.Minor*int64(units) - part(l.Discount.Minor)
	if !taxIncluded {
		paid += part(l.Tax.Minor)
	}
	return paid
}

// FirstUnits returns their part of an amount that a quantity shares.
func FirstUnits(amount, quantity, units int64) int64 {
	return amount/quantity*units + min(amount%quantity, units)
}

// ShippingRefund returns what was paid for shipping, with its tax. lineTax is the tax on all the lines.
func (t Totals) ShippingRefund(lineTax int64) int64 {
	if t.TaxIncluded {
		return t.Shipping.Minor
	}
	return t.Shipping.Minor + t.Tax.Minor - lineTax
}
