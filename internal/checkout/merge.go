package checkout

import (
	"context"

	"souk/internal/account"
	"souk/internal/buyer"
	"souk/internal/cart"
	"souk/internal/fault"
	"souk/internal/order"
)

// MergeCart moves a guest's cart into the customer's own. A sign-in does not fail over a cart, so
// what went wrong comes back as warnings.
func (c *Checkout) MergeCart(ctx context.Context, customer *account.User, guestCartID string) (warnings []*fault.Error) {
	whole, err := c.Carts.Merge(ctx, customer.ID, guestCartID)
	if err == nil {
		warnings, err = c.trimToLimits(ctx, customer)
	}
	if refusal, ok := fault.Refusal(err); ok {
		return []*fault.Error{refusal}
	}
	if err != nil {
		c.Log.Warn("could not merge a cart", "error", err)
		return []*fault.Error{fault.New(fault.InvalidState, "the cart could not be merged just now")}
	}
	if !whole {
		warnings = append(warnings, fault.New(fault.Invalid,
			"some of the cart was left out: together they pass a cart's limits, or have other codes or gift cards"))
	}
	return warnings
}

// trimToLimits cuts the customer's cart down to what they may still buy, and says what it cut.
func (c *Checkout) trimToLimits(ctx context.Context, customer *account.User) (cuts []*fault.Error, err error) {
	q, err := c.CurrentCart(ctx, customer)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	if err != nil || len(q.limitedVariants()) == 0 {
		return nil, err
	}
	bought, err := order.Bought(ctx, c.DB.Queries, q.limitedVariants(), []buyer.Key{q.buyer})
	if err != nil {
		return nil, err
	}
	_, err = c.Carts.Update(ctx, customer.ID, q.ID, func(target *cart.Cart) error {
		cuts = nil
		for _, line := range q.Lines {
			v, had := line.Variant, bought.Count(line.Variant.ID, q.buyer)
			cut := checkLimit(v, target.Quantity(v.Key()), had)
			if cut == nil {
				continue
			}
			cuts = append(cuts, cut)
			if err := target.Set(cart.Line{Variant: v.Key(), Quantity: max(0, *v.PurchaseLimit-had), SeenPrice: line.seenPrice}); err != nil {
				return err
			}
		}
		return nil
	})
	return cuts, err
}
