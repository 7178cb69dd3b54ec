package shopfile

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

var (
	orderNames = []string{
		"Order", "Order number", "Order no", "Order ID", "Order name", "Order reference",
		"Invoice", "Invoice no", "Invoice number", "Invoice ID", "Transaction ID",
	}
	dateNames = []string{
		"Date", "Order date", "Invoice date", "Placed at", "Created at", "Date created", "Purchase date", "Sale date",
	}
	quantityNames  = []string{"Quantity", "Lineitem quantity", "Qty", "Item quantity", "Quantity ordered"}
	unitPriceNames = []string{"Unit price", "Lineitem price", "Item price", "Item cost", "Price each", "Price"}
	itemSKUNames   = []string{"SKU", "Lineitem sku", "Stock code", "Item SKU", "Product SKU", "Variant SKU", "Product code"}
	itemNames      = []string{"Lineitem name", "Item name", "Product name", "Name", "Product", "Item", "Title", "Description"}
)

// orders reads past orders, with one row for each line.
type orders struct {
	*reading

	reference, placedAt, email, currencyColumn column
	skuColumn, name, quantity, unitPrice       column
	cancelledAt, status                        column

	headers  map[string]string
	previous string // the order that the last row named
}

func isOrders(h *header) bool {
	if h.has("Lineitem quantity") {
		return true
	}
	if h.has(handleNames...) || h.has(wooRegular...) {
		return false
	}
	return h.has(orderNames...) && (h.has(dateNames...) || h.has(quantityNames...)) ||
		h.has("Reference") && h.has(dateNames...) && h.has(quantityNames...)
}

func newOrders(rd *reading, h *header) (dialect, error) {
	o := &orders{
		reading:        rd,
		reference:      h.find(append(slices.Clone(orderNames), "Reference")...),
		placedAt:       h.find(dateNames...),
		email:          h.find("Email", "Customer email", "Billing email", "Email (Billing)", "Email address", "Buyer email"),
		currencyColumn: h.find("Currency", "Currency code", "Order currency"),
		skuColumn:      h.find(itemSKUNames...),
		name:           h.find(itemNames...),
		quantity:       h.find(quantityNames...),
		unitPrice:      h.find(unitPriceNames...),
		cancelledAt:    h.find("Cancelled at"),
		status:         h.find("Financial Status", "Order status", "Status"),
	}
	if !o.reference.exists() && h.has("Lineitem name") {
		o.reference = h.find("Name") // Shopify's name for an order's number
	}
	o.headers = map[string]string{
		"reference": o.reference.header,
		"placedAt":  o.placedAt.header,
		"email":     o.email.header,
		"currency":  o.currencyColumn.header,
		"sku":       o.skuColumn.header,
		"name":      o.name.header,
		"quantity":  o.quantity.header,
		"unitPrice": o.unitPrice.header,
	}

	var missing []string
	for name, c := range map[string]column{
		"Order": o.reference, "Date": o.placedAt, "SKU": cmp.Or(o.skuColumn, o.name),
		"Quantity": o.quantity, "Unit price": o.unitPrice,
	} {
		if !c.exists() {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return nil, unreadable("line %d is a header of orders, but lacks these columns: %s", h.line, strings.Join(missing, ", "))
	}
	return o, nil
}

func (o *orders) format() Format { return Orders }

func (o *orders) maxRows() int { return maxOrderLines }

func (o *orders) file(r row) filing {
	o.marks.observe(r, o.unitPrice)
	o.dates.observe(r.code(o.placedAt))
	// A row that names no order probably belongs to the one above, which must not be read without it.
	o.previous = cmp.Or(r.code(o.reference), o.previous)
	return filing{role: member, name: o.previous}
}

func (o *orders) build(g *group) error {
	rows := o.sound(g.rows)
	if len(rows) == 0 || o.calledOff(rows) {
		return nil
	}
	dated := firstWith(rows, o.placedAt)
	order := &Order{
		Line:      rows[0].line,
		Reference: o.sku(rows[0], o.reference),
		Email:     o.shared(rows, o.email).text(o.email),
		Currency:  o.currency(o.shared(rows, o.currencyColumn), o.currencyColumn),
		Lines:     make([]OrderLine, len(rows)),
		origin:    origin{headers: o.headers},
	}
	var known bool
	if order.PlacedAt, known = o.date(dated, o.placedAt); dated.code(o.placedAt) == "" {
		o.fail(dated, o.placedAt, "the order has no date")
	}
	for i, r := range rows {
		// A till stamps each line as it is rung up, so times may differ a little.
		if known && r.raw(o.placedAt) != dated.raw(o.placedAt) {
			if at, ok := o.date(r, o.placedAt); ok && at.Sub(order.PlacedAt).Abs() >= 24*time.Hour {
				o.fail(r, o.placedAt, "line %d gives this order another date", dated.line)
			}
		}
		order.Lines[i] = o.line(r, order)
	}
	if o.refused {
		return nil
	}
	return o.handler.Order(order)
}

var noSale = []string{
	"cancelled", "canceled", "voided", "refunded", "failed", "expired", "pending", "unpaid", "on-hold", "draft", "checkout-draft",
}

// calledOff passes over an order that was no sale in the end.
func (o *orders) calledOff(rows []row) bool {
	if r := firstWith(rows, o.cancelledAt); filled(r.raw(o.cancelledAt)) {
		o.warn(r, o.cancelledAt, "the order is passed over: it was cancelled")
		return true
	}
	r := firstWith(rows, o.status)
	status := strings.TrimPrefix(strings.ToLower(r.code(o.status)), "wc-")
	if slices.Contains(noSale, status) {
		o.warn(r, o.status, "the order is passed over: its status is %s", status)
		return true
	}
	return false
}

// shared returns the row that gives the whole order's value, and reports those that contradict it.
func (o *orders) shared(rows []row, c column) row {
	first := firstWith(rows, c)
	for _, r := range rows {
		if text := r.text(c); text != "" && !strings.EqualFold(text, first.text(c)) {
			o.fail(r, c, "line %d gives this order another value", first.line) // it may be a customer's address
		}
	}
	return first
}

func (o *orders) line(r row, order *Order) OrderLine {
	line := OrderLine{Line: r.line, SKU: o.sku(r, o.skuColumn), Name: r.text(o.name)}
	for _, c := range []column{o.reference, o.quantity, o.unitPrice} {
		if r.code(c) == "" {
			o.fail(r, c, "the cell must not be blank")
		}
	}
	if line.SKU == "" && line.Name == "" {
		o.fail(r, cmp.Or(o.skuColumn, o.name), "the line has neither a SKU nor a name")
	}
	var ok bool
	if line.Quantity, ok = o.count(r, o.quantity); ok && line.Quantity <= 0 {
		o.fail(r, o.quantity, "the quantity is %d, and must be at least 1; returns are not imported", line.Quantity)
	}
	line.UnitPrice, _ = o.price(r, o.unitPrice, order.Currency)
	return line
}
