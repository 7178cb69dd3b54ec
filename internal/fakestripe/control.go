package fakestripe

import (
	"encoding/json"
	"fmt"
)

// Calls returns how many API calls have been answered since New, refusals included.
func (s *Server) Calls() int64 {
	return s.calls.Load()
}

// Intent is a PaymentIntent as Stripe's dashboard would show it. Its currency
// is in lower case and its amounts are in minor units.
type Intent struct {
	ID, ClientSecret, Status, Currency string
	Amount, Received, Refunded         int64
	Metadata                           map[string]string
}

// Intents returns every intent, oldest first.
func (s *Server) Intents() []Intent {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Intent, len(s.intents))
	for i, in := range s.intents {
		all[i] = Intent{
			ID:           in.ID,
			ClientSecret: in.ClientSecret,
			Status:       in.Status,
			Currency:     in.Currency,
			Amount:       in.Amount,
			Received:     in.Received,
			Refunded:     in.Refunded,
		}
		_ = json.Unmarshal(in.Metadata, &all[i].Metadata) // readMetadata wrote it
	}
	return all
}

// Settle ends a processing intent as its bank would. One that fails needs a
// payment method again.
func (s *Server) Settle(id string, succeed bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.find(id)
	if in == nil || in.Status != statusProcessing {
		return fmt.Errorf("fakestripe: no processing intent %q", id)
	}
	if succeed {
		return s.commit(in.succeed())
	}
	return s.commit(in.fail(debitFailed))
}

// ForceSuccess makes the money arrive whatever the intent's state, and sends
// its event.
func (s *Server) ForceSuccess(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.find(id)
	if in == nil {
		return fmt.Errorf("fakestripe: no intent %q", id)
	}
	return s.commit(in.succeed())
}
