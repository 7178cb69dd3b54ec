package load

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPercentileIsByNearestRank(t *testing.T) {
	var latencies Latencies
	for i := range 200 {
		latencies = append(latencies, time.Duration(i+1))
	}
	assert.EqualValues(t, 100, latencies.Percentile(50))
	assert.EqualValues(t, 198, latencies.Percentile(99))
	assert.EqualValues(t, 3, latencies[:3].Percentile(99))
	assert.Zero(t, Latencies{}.Percentile(99))
}

func TestFixedRateKeepsItsScheduleWhenTheServerIsLate(t *testing.T) {
	s := &schedule{Plan: Plan{Duration: time.Second, Rate: 4}, began: time.Now()}
	var offsets []time.Duration
	for {
		start, ok := s.next(s.began.Add(time.Hour))
		if !ok {
			break
		}
		offsets = append(offsets, start.Sub(s.began)/time.Millisecond)
	}
	assert.Equal(t, []time.Duration{0, 250, 500, 750}, offsets)
}

func TestFailuresAreNotCountedAsWork(t *testing.T) {
	wrong := errors.New("wrong")
	var calls atomic.Int64
	result := Run(t.Context(), Plan{Connections: 3, Duration: 10 * time.Millisecond, Rate: 1000}, func(*Client) error {
		if calls.Add(1) <= 4 {
			return wrong
		}
		return nil
	})
	assert.Len(t, result.Latencies, 6)
	assert.Equal(t, 4, result.Failures)
	assert.Equal(t, wrong, result.Failure)
}

func TestPageChecksEveryReplyThatDiffers(t *testing.T) {
	checks := 0
	page := &Page{Check: func(body []byte) error {
		checks++
		if string(body) != "good" {
			return errors.New("wrong")
		}
		return nil
	}}
	buffer := []byte("good")
	require.NoError(t, page.verify(buffer))
	require.NoError(t, page.verify(buffer))
	assert.Equal(t, 1, checks)

	copy(buffer, "evil")
	assert.Error(t, page.verify(buffer))
	assert.Error(t, page.verify(buffer))
}

func TestClientReadsPlainAndChunkedReplies(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/echo" {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Seen", r.Header.Get("Authorization"))
		_, _ = w.Write(body)
	}))
	defer server.Close()
	address := server.Listener.Addr().String()
	var client Client
	defer client.Close()

	for _, text := range []string{"short", strings.Repeat("long", 50_000), ""} {
		body, err := client.Do(address, Post("/echo", "text/plain", "secret", text))
		require.NoError(t, err)
		assert.Equal(t, text, string(body))
		assert.Equal(t, "Bearer secret", string(client.Header("seen")))
	}
	_, err := client.Do(address, Get("/missing"))
	assert.ErrorContains(t, err, "404")
}
