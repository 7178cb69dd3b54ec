package checkout

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"souk/internal/order"
	"souk/internal/payment"
)

const (
	// A bank debit can take days, and its webhook ends the wait.
	processingGrace = time.Hour

	maxExpiryCalls    = 1000 // to Stripe, in one sweep
	expiryCallsAtOnce = 8
)

// ExpireHolds cancels the pending orders whose hold has ended. Several servers may run it at once.
//
// While Stripe is down, orders with an open payment keep their stock and the rest still expire.
func (c *Checkout) ExpireHolds(ctx context.Context) error {
	var open []*payment.Payment
	err := c.Orders.EachExpired(ctx, c.Now(), func(orderIDs []uuid.UUID) error {
		found, err := c.cancelUnstarted(ctx, orderIDs)
		open = append(open, found[:min(len(found), maxExpiryCalls-len(open))]...)
		return err
	})
	if err != nil {
		return err
	}

	// A failure stops no other call, and the next sweep tries it again.
	var calls errgroup.Group
	calls.SetLimit(expiryCallsAtOnce)
	for _, p := range open {
		calls.Go(func() error {
			err := c.stopPayment(ctx, p)
			if errors.Is(err, errProcessing) {
				return c.extendHold(ctx, p.OrderID)
			}
			return err
		})
	}
	return calls.Wait()
}

// cancelUnstarted cancels the orders that have no open payment, and returns the others' payments.
func (c *Checkout) cancelUnstarted(ctx context.Context, orderIDs []uuid.UUID) (open []*payment.Payment, err error) {
	err = c.withBooks(ctx, orderIDs, func(b *books) error {
		for _, o := range b.orders {
			if o.Status != order.Pending {
				continue
			}
			if p := b.payments[o.ID].Open(); p != nil {
				open = append(open, p)
			} else if err := b.cancelUnpaid(o); err != nil {
				return err
			}
		}
		return nil
	})
	return open, err
}

func (c *Checkout) extendHold(ctx context.Context, orderID uuid.UUID) error {
	return c.withBooks(ctx, []uuid.UUID{orderID}, func(b *books) error {
		if o := b.orders[orderID]; o.Status == order.Pending {
			o.Extend(b.now, processingGrace)
		}
		return nil
	})
}
