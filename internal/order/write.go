package order

import (
	"context"
	"time"

	"github.com/google/uuid"

	"souk/internal/outbox"
	"souk/internal/postal"
	"souk/store"
)

// Placed is a new order with the cart that it came from.
type Placed struct {
	Cart  CartKey
	Order *Order
}

// Insert numbers and writes new orders. It fails if one of the carts already has an order.
func (s *Orders) Insert(ctx context.Context, tx *store.Tx, placed []Placed) error {
	if len(placed) == 0 {
		return nil
	}
	hashes, orderIDs := make([][]byte, len(placed)), make([]uuid.UUID, len(placed))
	for i := range placed {
		hashes[i], orderIDs[i] = placed[i].Cart[:], placed[i].Order.ID
	}
	numbers, err := tx.ClaimCarts(ctx, hashes, orderIDs)
	if err != nil {
		return err
	}

	var rows []store.InsertOrdersParams
	var lines []store.InsertOrderLinesParams
	var events []outbox.Event
	for i, p := range placed {
		o := p.Order
		o.Serial = numbers[i]
		rows = append(rows, o.row())
		for _, line := range o.Lines {
			lines = append(lines, line.row())
		}
		events, o.unsaved = append(events, o.unsaved...), nil
	}
	if _, err := tx.Later.InsertOrders(ctx, rows); err != nil {
		return err
	}
	if _, err := tx.Later.InsertOrderLines(ctx, lines); err != nil {
		return err
	}
	return outbox.Write(ctx, tx, events...)
}

func (o *Order) row() store.InsertOrdersParams {
	return store.InsertOrdersParams{
		ID:              o.ID,
		Number:          o.Serial,
		Version:         int32(o.Version),
		Status:          string(o.Status),
		UserID:          o.UserID,
		Email:           o.Email,
		EmailKey:        postal.EmailKey(o.Email),
		ShippingAddress: o.ShippingAddress,
		Currency:        o.Totals.Total.Currency,
		Subtotal:        o.Totals.Subtotal.Minor,
		Discount:        o.Totals.Discount.Minor,
		Shipping:        o.Totals.Shipping.Minor,
		Tax:             o.Totals.Tax.Minor,
		TaxIncluded:     o.Totals.TaxIncluded,
		Total:           o.Totals.Total.Minor,
		StoreCredit:     o.Totals.StoreCredit.Minor,
		PlacedAt:        o.PlacedAt,
		ExpiresAt:       o.ExpiresAt,
	}
}

func (l Line) row() store.InsertOrderLinesParams {
	return store.InsertOrderLinesParams{
		OrderID:   l.OrderID,
		Position:  int32(l.Position),
		ProductID: l.VariantKey.Product,
		VariantID: l.VariantKey.Variant,
		Tracked:   l.Tracked,
		Name:      l.Name,
		SKU:       l.SKU,
		Quantity:  int32(l.Quantity),
		UnitPrice: l.UnitPrice.Minor,
		Discount:  l.Discount.Minor,
		Tax:       l.Tax.Minor,
		Total:     l.Total.Minor,
	}
}

// Lock locks orders, which come first in the lock order, and returns them without their lines.
func (s *Orders) Lock(ctx context.Context, tx *store.Tx, orderIDs []uuid.UUID) (map[uuid.UUID]*Order, error) {
	rows, err := tx.LockOrders(ctx, orderIDs)
	orders := make(map[uuid.UUID]*Order, len(rows))
	for _, o := range fromRows(rows) {
		orders[o.ID] = o
	}
	return orders, err
}

// Save writes what has changed in locked orders, with its events.
func (s *Orders) Save(ctx context.Context, tx *store.Tx, orders map[uuid.UUID]*Order) error {
	var update store.UpdateOrdersParams
	var events []outbox.Event
	for _, o := range orders {
		if len(o.unsaved) == 0 {
			continue
		}
		var expiresAt time.Time // ignored unless the order is pending
		if o.ExpiresAt != nil {
			expiresAt = *o.ExpiresAt
		}
		update.Ids = append(update.Ids, o.ID)
		update.Versions = append(update.Versions, int32(o.Version))
		update.Statuses = append(update.Statuses, string(o.Status))
		update.Refunded = append(update.Refunded, o.Refunded.Minor)
		update.ExpiresAt = append(update.ExpiresAt, expiresAt)
		events, o.unsaved = append(events, o.unsaved...), nil
	}
	if len(events) == 0 {
		return nil
	}
	if err := tx.Later.UpdateOrders(ctx, update); err != nil {
		return err
	}
	tx.AfterCommit(func() { go s.announce(events) })
	return outbox.Write(ctx, tx, events...)
}
