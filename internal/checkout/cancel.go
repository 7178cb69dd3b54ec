package checkout

import (
	"context"

	"github.com/google/uuid"

	"souk/internal/fault"
	"souk/internal/order"
	"souk/internal/payment"
)

var (
	errPaid       = fault.New(fault.InvalidState, "the order is paid; only staff can cancel it now")
	errProcessing = fault.New(fault.InvalidState, "the order's payment is being processed and cannot be stopped")
)

// Cancel ends a pending order, or for staff also a paid one, which it refunds. It is safe to repeat.
func (c *Checkout) Cancel(ctx context.Context, claim Claim) (*order.Order, error) {
	if _, err := c.Order(ctx, claim); err != nil {
		return nil, err
	}

	// Stopping the payment may show that it succeeded, so the order is then looked at again.
	for {
		var open *payment.Payment
		var refunds []RefundJob
		err := c.withBooks(ctx, []uuid.UUID{claim.OrderID}, func(b *books) (err error) {
			switch o := b.orders[claim.OrderID]; {
			case o.Status == order.Cancelled:
			case o.Status == order.Paid && !claim.User.IsStaff():
				err = errPaid
			case o.Status == order.Pending && b.payments[o.ID].Open() != nil:
				open = b.payments[o.ID].Open()
			default:
				err = b.cancel(o)
			}
			refunds = b.refunds
			return err
		})
		if err != nil {
			return nil, err
		}
		if open == nil {
			c.refundNow(ctx, refunds)
			return c.Orders.Get(ctx, claim.OrderID)
		}
		if err := c.stopPayment(ctx, open); err != nil {
			return nil, err
		}
	}
}

// stopPayment cancels an open payment at Stripe, and with it the order. If the money has already
// arrived, the order becomes paid instead. Stock is never released while a payment can succeed.
func (c *Checkout) stopPayment(ctx context.Context, open *payment.Payment) error {
	intent, err := c.Stripe.Cancel(ctx, open)
	if err != nil {
		return err
	}
	if intent.Status == payment.Open {
		return errProcessing
	}
	_, err = c.reporting.Do(ctx, report{payment: intent.Payment})
	return err
}
