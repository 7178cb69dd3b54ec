package checkout

import (
	"context"

	"souk/internal/account"
	"souk/internal/cart"
	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/money"
	"souk/internal/postal"
	"souk/internal/pricing"
)

// Edit is a change to a cart. It may be applied more than once, each time to a fresh copy.
type Edit func(*cart.Cart) error

// Cart returns a guest's cart or the buyer's own.
func (c *Checkout) Cart(ctx context.Context, buyer *account.User, id string) (*Quote, error) {
	found, err := c.Carts.Get(ctx, buyer.Key(), id)
	if err != nil {
		return nil, err
	}
	return quote(ctx, found, c.Catalog.Products)
}

// CurrentCart returns the open cart that a customer last changed.
func (c *Checkout) CurrentCart(ctx context.Context, customer *account.User) (*Quote, error) {
	found, err := c.Carts.Current(ctx, customer.ID)
	if err != nil {
		return nil, err
	}
	return quote(ctx, found, c.Catalog.Products)
}

// CreateCart stores a new cart, unless fill is refused.
func (c *Checkout) CreateCart(ctx context.Context, buyer *account.User, currency money.Currency, fill Edit) (*Quote, error) {
	if err := c.Currencies.Check(currency); err != nil {
		return nil, fault.At(err, "currency")
	}
	created := cart.New(buyer.Key(), currency)
	if buyer != nil {
		created.Email = &buyer.Email
	}
	if err := fill(created); err != nil {
		return nil, err
	}
	if err := c.Carts.Create(ctx, created); err != nil {
		return nil, err
	}
	return quote(ctx, created, c.Catalog.Products)
}

// EditCart applies all of an edit or none of it.
func (c *Checkout) EditCart(ctx context.Context, buyer *account.User, id string, edit Edit) (*Quote, error) {
	edited, err := c.Carts.Update(ctx, buyer.Key(), id, edit)
	if refusal, ok := fault.Refusal(err); ok && refusal.Field == nil {
		return nil, refusal.At("cartId")
	}
	if err != nil {
		return nil, err
	}
	return quote(ctx, edited, c.Catalog.Products)
}

// Wanted is a quantity of a variant.
type Wanted struct {
	Variant  ids.VariantKey
	Quantity int
}

// AddLines returns the edit that adds to the quantities in a cart.
func (c *Checkout) AddLines(ctx context.Context, lines []Wanted) Edit {
	return c.editLines(ctx, lines, 1, (*cart.Cart).Quantity)
}

// SetLines returns the edit that sets quantities, where 0 removes a line.
func (c *Checkout) SetLines(ctx context.Context, lines []Wanted) Edit {
	return c.editLines(ctx, lines, 0, func(*cart.Cart, ids.VariantKey) int { return 0 })
}

func (c *Checkout) editLines(ctx context.Context, lines []Wanted, least int, base func(*cart.Cart, ids.VariantKey) int) Edit {
	return func(target *cart.Cart) error {
		if err := fault.AtMost("lines", len(lines), pricing.MaxLines); err != nil {
			return err
		}
		productIDs := make([]int64, len(lines))
		for i, wanted := range lines {
			productIDs[i] = wanted.Variant.Product
		}
		products, err := c.Catalog.Products(ctx, productIDs)
		if err != nil {
			return err
		}

		for i, wanted := range lines {
			if wanted.Quantity < least {
				return fault.New(fault.Invalid, "quantity must be at least %d", least).At("lines", i, "quantity")
			}
			// What is no longer for sale can still be removed.
			_, price, err := offer(products, wanted.Variant, target.Currency)
			if err != nil && wanted.Quantity > 0 {
				return fault.At(err, "lines", i, "variantId")
			}
			quantity := base(target, wanted.Variant) + wanted.Quantity
			if err := target.Set(cart.Line{Variant: wanted.Variant, Quantity: quantity, SeenPrice: &price}); err != nil {
				return fault.At(err, "lines", i)
			}
		}
		return nil
	}
}

// CleanDetails trims a cart's details in place, or says what is wrong with them.
func CleanDetails(c *cart.Cart) error {
	if c.Email != nil {
		c.Email = new(*c.Email)
		if err := postal.CleanEmail(c.Email); err != nil {
			return err
		}
	}
	if c.ShippingAddress != nil {
		if err := c.ShippingAddress.Clean(); err != nil {
			return fault.At(err, "shippingAddress")
		}
	}
	if c.ShippingOptionID != nil && *c.ShippingOptionID != standardShipping {
		return fault.New(fault.NotFound, "the cart has no such shipping option").At("shippingOptionId")
	}
	return nil
}

// MergeCart moves a guest's cart into the customer's own. A sign-in does not fail over a cart, so
// it returns what went wrong as a warning, or nil.
func (c *Checkout) MergeCart(ctx context.Context, customer *account.User, guestCartID string) *fault.Error {
	whole, err := c.Carts.Merge(ctx, customer.ID, guestCartID)
	if refusal, ok := fault.Refusal(err); ok {
		return refusal
	}
	if err != nil {
		c.Log.Warn("could not merge a cart", "error", err)
		return fault.New(fault.InvalidState, "the cart could not be merged just now")
	}
	if !whole {
		return fault.New(fault.Invalid, "the carts together pass the limit of %d lines or %d units a line; the rest was left out",
			pricing.MaxLines, pricing.MaxQuantity)
	}
	return nil
}
