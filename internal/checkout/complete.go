package checkout

import (
	"context"
	"errors"

	"souk/internal/account"
	"souk/internal/batch"
	"souk/internal/cart"
	"souk/internal/fault"
	"souk/internal/money"
	"souk/internal/order"
)

const maxRepricings = 3

// Complete turns a cart into an order and holds its stock, all or nothing. A cart becomes at most
// one order: a repeat returns that order, even if the cart has since changed or been lost.
func (c *Checkout) Complete(ctx context.Context, buyer *account.User, cartID string, expected money.Money) (*order.Order, error) {
	source, err := c.Carts.Get(ctx, buyer.Key(), cartID)
	var o *order.Order
	if err == nil {
		o, err = c.place(ctx, buyer, source, expected)
	}
	if err != nil {
		if o, err = c.earlierOrder(ctx, buyer, cartID, err); err != nil {
			return nil, err
		}
	}

	if source != nil && !source.Completed {
		// The order stands regardless, and a repeat closes the cart.
		if err := c.Carts.Complete(ctx, source); err != nil {
			c.Log.Warn("could not close a cart", "order", o.GlobalID(), "error", err)
		}
	}
	return o, nil
}

// earlierOrder returns the order that the cart has become, or otherwise the reason it was refused.
func (c *Checkout) earlierOrder(ctx context.Context, buyer *account.User, cartID string, refusal error) (*order.Order, error) {
	// The first was decided after looking for an earlier order; the second must stay cheap.
	if fault.Is(refusal, fault.OutOfStock) || errors.Is(refusal, batch.ErrBusy) {
		return nil, refusal
	}
	o, err := c.Orders.OfCart(ctx, cartID)
	switch {
	case err != nil:
		return nil, err
	case o == nil:
		return nil, refusal
	case o.UserID != nil && !o.BelongsTo(buyer.Key()):
		return nil, cart.ErrNotFound
	}
	return o, nil
}

// place prices from the cache first. The batch confirms those prices, and a refusal over a price
// is only given on the word of Postgres.
func (c *Checkout) place(ctx context.Context, buyer *account.User, source *cart.Cart, expected money.Money) (*order.Order, error) {
	if err := checkComplete(source, buyer); err != nil {
		return nil, err
	}
	attempt := func(read readProducts) (*order.Order, error) {
		q, err := quote(ctx, source, read)
		if err != nil {
			return nil, err
		}
		if len(q.UnavailableLines) > 0 {
			return nil, errUnavailable(q.UnavailableLines[0])
		}
		if q.Totals.Total != expected {
			return nil, fault.New(fault.TotalChanged, "the total is %s, not %s", q.Totals.Total, expected).At("expectedTotal")
		}
		return c.placing.Do(ctx, draft{quote: q, buyer: buyer, key: order.KeyOfCart(source.ID)})
	}

	o, err := attempt(c.Catalog.Products)
	if fault.Is(err, fault.NotForSale, fault.TotalChanged) {
		err = errStalePrices
	}
	for i := 0; i < maxRepricings && errors.Is(err, errStalePrices); i++ {
		o, err = attempt(c.Catalog.FreshProducts)
	}
	return o, err
}

func checkComplete(c *cart.Cart, buyer *account.User) error {
	switch {
	case c.Completed:
		return cart.ErrCompleted
	case len(c.Lines) == 0:
		return fault.New(fault.CartIncomplete, "the cart is empty")
	case c.Email == nil && buyer == nil:
		return fault.New(fault.CartIncomplete, "the cart needs an e-mail address")
	case c.ShippingAddress == nil:
		return fault.New(fault.CartIncomplete, "the cart needs a shipping address")
	}
	return nil
}
