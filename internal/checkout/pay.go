package checkout

import (
	"context"

	"github.com/google/uuid"

	"souk/internal/fault"
	"souk/internal/order"
	"souk/internal/payment"
)

// StripePayment is what Stripe's client libraries need to take the amount due.
type StripePayment struct {
	ClientSecret   string
	PublishableKey string
	APIURL         string
}

// StartPayment returns the order's open payment, creating it if there is none.
//
// A client secret is handed out only once its intent is recorded under the order's lock. So whoever
// cancels the order knows of every intent that can be paid.
func (c *Checkout) StartPayment(ctx context.Context, claim Claim) (*StripePayment, error) {
	o, err := c.Order(ctx, claim)
	if err != nil {
		return nil, err
	}
	if o.Status != order.Pending {
		return nil, errNotPayable(o.Status)
	}
	payments, err := c.paymentsOf(ctx, o.ID)
	if err != nil {
		return nil, err
	}

	var intent payment.Intent
	if open := payments.Open(); open != nil {
		intent, err = c.Stripe.Get(ctx, open)
	} else {
		intent, err = c.Stripe.Create(ctx, o.ID, len(payments), o.Number(), o.Totals.Due())
	}
	if err != nil {
		return nil, err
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
	return &StripePayment{ClientSecret: intent.ClientSecret, PublishableKey: c.Stripe.PublishableKey, APIURL: c.Stripe.APIURL}, nil
}

var errPaymentChanging = fault.New(fault.Unavailable, "the order's payment has just changed; try again")

func errNotPayable(status order.Status) error {
	return fault.New(fault.InvalidState, "the order is %s, so there is nothing to pay", status)
}

func (c *Checkout) paymentsOf(ctx context.Context, orderID uuid.UUID) (payment.Payments, error) {
	byOrder, err := payment.Load(ctx, c.DB.Queries, []uuid.UUID{orderID})
	return byOrder[orderID], err
}
