package payment

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"souk/internal/money"
	"souk/store"
)

// DisputeStatus is where a dispute stands. Its values are stored.
type DisputeStatus string

// The statuses.
const (
	DisputeOpen DisputeStatus = "OPEN"
	DisputeLost DisputeStatus = "LOST"
	DisputeWon  DisputeStatus = "WON"
)

// A bank can return the money of a lost dispute, so winning comes last.
var disputeProgress = []DisputeStatus{DisputeOpen, DisputeLost, DisputeWon}

// Follows reports whether s is news to one who knows other.
func (s DisputeStatus) Follows(other DisputeStatus) bool {
	return slices.Index(disputeProgress, s) > slices.Index(disputeProgress, other)
}

// Dispute is a cardholder's claim against a payment. It changes only under its order's lock.
type Dispute struct {
	ID       string // Stripe's
	OrderID  uuid.UUID
	IntentID string
	Status   DisputeStatus
	Amount   money.Money
	Reason   string
}

// Disputes returns each order's disputes.
func Disputes(ctx context.Context, q *store.Queries, orderIDs []uuid.UUID) (map[uuid.UUID][]*Dispute, error) {
	rows, err := q.DisputesOfOrders(ctx, orderIDs)
	byOrder := map[uuid.UUID][]*Dispute{}
	for _, row := range rows {
		byOrder[row.OrderID] = append(byOrder[row.OrderID], &Dispute{
			ID:       row.ID,
			OrderID:  row.OrderID,
			IntentID: row.IntentID,
			Status:   DisputeStatus(row.Status),
			Amount:   row.Currency.Of(row.Amount),
			Reason:   row.Reason,
		})
	}
	return byOrder, err
}

// Save writes a new or changed dispute.
func (d *Dispute) Save(ctx context.Context, tx *store.Tx) error {
	return tx.Later.UpsertDispute(ctx, store.UpsertDisputeParams{
		ID:       d.ID,
		OrderID:  d.OrderID,
		IntentID: d.IntentID,
		Status:   string(d.Status),
		Currency: d.Amount.Currency,
		Amount:   d.Amount.Minor,
		Reason:   d.Reason,
	})
}
