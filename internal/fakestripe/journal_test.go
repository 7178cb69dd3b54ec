package fakestripe_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"souk/internal/fakestripe"
)

// The first server is left open, as kill -9 would give it no chance to close.
func TestStateSurvivesACrash(t *testing.T) {
	stateFile := filepath.Join(t.TempDir(), "stripe.jsonl")
	before := start(t, stateFile)
	first, err := before.create("order-1", 5000, "usd")
	require.NoError(t, err)
	require.NoError(t, before.ForceSuccess(first.ID))
	before.delivered()
	before.SetDelivery(fakestripe.Delivery{Drop: true})
	before.confirmed("pm_card_visa")
	before.SetDelivery(fakestripe.Delivery{Hold: true})
	before.confirmed("pm_usBankAccount_processing")

	after := start(t, stateFile)
	assert.Equal(t, before.Intents(), after.Intents())
	assert.Equal(t, []string{"payment_intent.processing"}, after.deliveredTypes())
	again, err := after.create("order-1", 5000, "usd")
	require.NoError(t, err)
	assert.Equal(t, first.LastResponse.RawJSON, again.LastResponse.RawJSON)
}

func TestUnfinishedLastLineIsDiscarded(t *testing.T) {
	stateFile := filepath.Join(t.TempDir(), "stripe.jsonl")
	require.NoError(t, os.WriteFile(stateFile, []byte(`{"intent":{"id":"pi_`), 0o600))
	start(t, stateFile).intent()
	assert.Len(t, start(t, stateFile).Intents(), 1)
}

func TestDamagedJournalIsReported(t *testing.T) {
	stateFile := filepath.Join(t.TempDir(), "stripe.jsonl")
	require.NoError(t, os.WriteFile(stateFile, []byte("{}\ndamaged\n"), 0o600))
	_, err := fakestripe.New(options(stateFile))
	assert.ErrorContains(t, err, "line 2")
}
