package checkout

import (
	"context"

	"github.com/google/uuid"

	"souk/internal/account"
	"souk/internal/fault"
	"souk/internal/order"
	"souk/internal/payment"
)

// StartPayment returns the order's open payment, creating it if there is none.
//
// A client secret is handed out only once its intent is recorded under the order's lock. So whoever
// cancels the order knows of every intent that can be paid.
func (c *Checkout) StartPayment(ctx context.Context, claim Claim, choice payment.Choice) (*payment.Session, error) {
	o, err := c.Order(ctx, claim)
	if err != nil {
		return nil, fault.At(err, "orderId")
	}
	if o.Status != order.Pending {
		return nil, errNotPayable(o.Status)
	}
	intent, err := c.openIntent(ctx, o)
	if err != nil {
		return nil, fault.At(err, "orderId")
	}

	now, err := c.reporting.Do(ctx, report{payment: intent.Payment})
	switch {
	case err != nil:
		return nil, err
	case now.status != order.Pending:
		return nil, errNotPayable(now.status)
	case !now.recorded || intent.Status != payment.Open:
		return nil, errPaymentChanging
	}
	if intent.HasCustomer || choice != (payment.Choice{}) {
		if err := c.chooseMethod(ctx, claim.User, o, intent, choice); err != nil {
			return nil, err
		}
	}
	return c.Stripe.Session(intent.ClientSecret), nil
}

func (c *Checkout) openIntent(ctx context.Context, o *order.Order) (payment.Intent, error) {
	byOrder, err := payment.Load(ctx, c.DB.Queries, []uuid.UUID{o.ID})
	if err != nil {
		return payment.Intent{}, err
	}
	if open := byOrder[o.ID].Open(); open != nil {
		return c.Stripe.Get(ctx, open)
	}
	return c.Stripe.Create(ctx, o.ID, len(byOrder[o.ID]), o.Number(), o.Totals.Due())
}

// chooseMethod ties a payment to its customer. Its secret can then charge their saved methods, so
// nobody else gets it, not even with the order's token.
func (c *Checkout) chooseMethod(ctx context.Context, user *account.User, o *order.Order, intent payment.Intent, choice payment.Choice) error {
	if user == nil || !o.BelongsTo(Owner(user)) {
		return fault.New(fault.InvalidState, "a payment with saved methods needs the session of the order's customer").At("orderId")
	}
	if choice.MethodID != nil {
		if err := c.Stripe.CheckMethod(ctx, c.DB.Queries, user.ID, *choice.MethodID); err != nil {
			return fault.At(err, "paymentMethodId")
		}
	}
	customerID, err := c.Stripe.EnsureCustomer(ctx, c.DB.Queries, user.ID)
	if err != nil {
		return err
	}
	return fault.At(c.Stripe.Choose(ctx, intent.IntentID, customerID, choice), "orderId")
}

var errPaymentChanging = fault.New(fault.Unavailable, "the order's payment has just changed; try again")

func errNotPayable(status order.Status) error {
	return fault.New(fault.InvalidState, "the order is %s, so there is nothing to pay", status).At("orderId")
}
