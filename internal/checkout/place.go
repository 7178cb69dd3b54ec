package checkout

import (
	"context"

	"souk/internal/account"
	"souk/internal/batch"
	"souk/internal/cart"
	"souk/internal/catalog"
	"souk/internal/fault"
	"souk/internal/inventory"
	"souk/internal/order"
	"souk/store"
)

var errStalePrices = fault.New(fault.Unavailable, "a product in the cart is being edited; try again")

// draft is a priced cart that waits to become an order.
type draft struct {
	quote *Quote
	buyer *account.User
	key   order.CartKey
}

// placeBatch decides the drafts in arrival order and writes the winners in one transaction, so a
// popular variant's row is locked once for the batch rather than once for each order.
func (c *Checkout) placeBatch(ctx context.Context, drafts []draft) ([]batch.Result[*order.Order], error) {
	var keys []order.CartKey
	var productIDs, variantIDs []int64
	for _, d := range drafts {
		keys = append(keys, d.key)
		for _, line := range d.quote.Lines {
			productIDs = append(productIDs, line.Variant.Product.ID)
			variantIDs = append(variantIDs, line.Variant.ID)
		}
	}

	results := make([]batch.Result[*order.Order], len(drafts))
	return results, c.DB.InLockingTx(ctx, func(tx *store.Tx) error {
		stock, err := c.Inventory.Lock(ctx, tx, variantIDs)
		if err != nil {
			return err
		}
		// Read after the lock: a twin on another server may have just taken the last unit for this
		// same cart, and the answer must be its order, not OUT_OF_STOCK.
		ordered, err := order.OfCarts(ctx, tx.Queries, keys)
		if err != nil {
			return err
		}
		revisions, err := catalog.Revisions(ctx, tx, productIDs)
		if err != nil {
			return err
		}

		var placed []order.Placed
		for i, d := range drafts {
			if _, twice := ordered[d.key]; twice {
				results[i].Err = cart.ErrCompleted
				continue
			}
			if results[i].Err = d.check(revisions, stock.Stock); results[i].Err != nil {
				continue
			}
			o := d.reserve(stock)
			o.Place(c.Now(), c.Hold)
			results[i].Value, ordered[d.key] = o, o.ID
			placed = append(placed, order.Placed{Cart: d.key, Order: o})
		}

		if err := c.Orders.Insert(ctx, tx, placed); err != nil {
			return err
		}
		return stock.Save(ctx)
	})
}

func (d draft) check(revisions map[int64]int64, stock inventory.Stock) error {
	for _, line := range d.quote.Lines {
		if product := line.Variant.Product; product.Revision != revisions[product.ID] {
			return errStalePrices
		}
	}
	for _, line := range d.quote.Lines {
		if !stock.Covers(line.Variant.ID, line.Quantity) {
			return errOutOfStock(line, stock[line.Variant.ID])
		}
	}
	return nil
}

// reserve holds the draft's units and returns its order.
func (d draft) reserve(stock *inventory.Locked) *order.Order {
	o := &order.Order{ShippingAddress: d.quote.ShippingAddress, Totals: d.quote.Totals}
	if d.buyer != nil {
		o.UserID, o.Email = &d.buyer.ID, d.buyer.Email
	}
	if d.quote.Email != nil {
		o.Email = *d.quote.Email
	}
	for _, line := range d.quote.Lines {
		o.Lines = append(o.Lines, order.Line{
			Line:       line.Line,
			VariantKey: line.Variant.Key(),
			Name:       line.Variant.FullName(),
			SKU:        line.Variant.SKU,
			Tracked:    stock.Reserve(line.Variant.ID, line.Quantity),
		})
	}
	return o
}
