package order

import (
	"context"

	"github.com/google/uuid"

	"souk/store"
)

func insertVisitors(ctx context.Context, tx *store.Tx, placed []Placed) error {
	var rows []store.InsertOrderVisitorsParams
	for _, p := range placed {
		if o := p.Order; o.VisitorID != nil {
			rows = append(rows, store.InsertOrderVisitorsParams{OrderID: o.ID, VisitorID: *o.VisitorID})
		}
	}
	_, err := tx.Later.InsertOrderVisitors(ctx, rows)
	return err
}

// TakeVisitors returns the visitors of those orders that are no longer pending, and forgets whose they were.
func TakeVisitors(ctx context.Context, tx *store.Tx, orderIDs []uuid.UUID) ([]store.TakeOrderVisitorsRow, error) {
	return tx.TakeOrderVisitors(ctx, orderIDs)
}
