package checkout

import (
	"context"

	"github.com/google/uuid"

	"souk/internal/order"
	"souk/internal/payment"
	"souk/store"
)

// books are locked orders with their payments. Changes are decided in memory, then written together.
type books struct {
	tx       *store.Tx
	orders   map[uuid.UUID]*order.Order
	payments map[uuid.UUID]payment.Payments

	changed   map[string]*payment.Payment
	cancelled []*order.Order
	refunds   []RefundJob
}

// withBooks runs decide in a transaction that holds the orders' locks, and saves what it changed.
func (c *Checkout) withBooks(ctx context.Context, orderIDs []uuid.UUID, decide func(*books) error) error {
	return c.DB.InLockingTx(ctx, func(tx *store.Tx) (err error) {
		b := &books{tx: tx, changed: map[string]*payment.Payment{}}
		if b.orders, err = c.Orders.Lock(ctx, tx, orderIDs); err != nil {
			return err
		}
		if b.payments, err = payment.Load(ctx, tx.Queries, orderIDs); err != nil {
			return err
		}
		if err := decide(b); err != nil {
			return err
		}

		if err := payment.Save(ctx, tx, b.changed); err != nil {
			return err
		}
		if err := c.Orders.Save(ctx, tx, b.orders); err != nil {
			return err
		}
		for _, job := range b.refunds {
			if err := tx.Enqueue(ctx, job, nil); err != nil {
				return err
			}
		}
		return c.release(ctx, tx, b.cancelled)
	})
}

// put records a new or changed payment.
func (b *books) put(p payment.Payment) {
	held := b.payments[p.OrderID].Of(p.IntentID)
	if held == nil {
		held = new(payment.Payment)
		b.payments[p.OrderID] = append(b.payments[p.OrderID], held)
	}
	*held = p
	b.changed[p.IntentID] = held
}

// refund marks money as owed back, and queues the job that returns it.
func (b *books) refund(p payment.Payment) {
	p.Status = payment.Refunding
	b.put(p)
	b.refunds = append(b.refunds, RefundJob{OrderID: p.OrderID, IntentID: p.IntentID})
}

// cancel ends an order, releases its stock and refunds what paid it.
func (b *books) cancel(o *order.Order) error {
	if err := o.MoveTo(order.Cancelled); err != nil {
		return err
	}
	b.cancelled = append(b.cancelled, o)
	if paid := b.payments[o.ID].Find(func(p *payment.Payment) bool { return p.Applied }); paid != nil {
		b.refund(*paid)
	}
	return nil
}

func (c *Checkout) release(ctx context.Context, tx *store.Tx, orders []*order.Order) error {
	if err := order.LoadLines(ctx, tx.Queries, orders); err != nil {
		return err
	}
	held := map[int64]int{}
	var variantIDs []int64
	for _, o := range orders {
		for _, line := range o.Lines {
			if line.Tracked {
				held[line.VariantKey.Variant] += line.Quantity
				variantIDs = append(variantIDs, line.VariantKey.Variant)
			}
		}
	}
	if len(held) == 0 {
		return nil
	}

	stock, err := c.Inventory.Lock(ctx, tx, variantIDs)
	if err != nil {
		return err
	}
	for variantID, quantity := range held {
		stock.Release(variantID, quantity)
	}
	return stock.Save(ctx)
}
