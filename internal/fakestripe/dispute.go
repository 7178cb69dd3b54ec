package fakestripe

import (
	"fmt"
	"time"
)

const (
	statusNeedsResponse = "needs_response"
	statusWon           = "won"
	statusLost          = "lost"
)

type dispute struct {
	ID       string `json:"id"`
	IntentID string `json:"payment_intent"`
	Status   string `json:"status"`
	Currency string `json:"currency"`
	Amount   int64  `json:"amount"`
	Created  int64  `json:"created"`
}

func (d dispute) key() rowKey {
	return rowKey{id: d.ID, owner: d.IntentID, created: d.Created}
}

// disputed reports whether the intent's charge has an open or lost dispute.
func (s *Server) disputed(in *intent) bool {
	for d := range s.disputes.ownedBy(in.ID) {
		if d.Status != statusWon {
			return true
		}
	}
	return false
}

// OpenDispute disputes what has not been refunded of an intent, as its cardholder would.
func (s *Server) OpenDispute(intentID string) (disputeID string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.intents.find(intentID)
	if in == nil || in.refundable() == 0 || s.disputed(in) {
		return "", fmt.Errorf("fakestripe: nothing to dispute on intent %q", intentID)
	}
	d := &dispute{
		ID:       newID("dp"),
		IntentID: in.ID,
		Status:   statusNeedsResponse,
		Currency: in.Currency,
		Amount:   in.refundable(),
		Created:  time.Now().Unix(),
	}
	if err := s.commit(&outcome{Dispute: d, Event: newEvent("charge.dispute.created")}); err != nil {
		return "", err
	}
	return d.ID, nil
}

// CloseDispute decides an open dispute. Winning makes the charge refundable again.
func (s *Server) CloseDispute(id string, won bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.disputes.find(id)
	if d == nil || d.Status != statusNeedsResponse {
		return fmt.Errorf("fakestripe: no open dispute %q", id)
	}
	next := *d
	next.Status = statusLost
	if won {
		next.Status = statusWon
	}
	return s.commit(&outcome{Dispute: &next, Event: newEvent("charge.dispute.closed")})
}
