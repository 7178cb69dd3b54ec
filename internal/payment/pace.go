package payment

import (
	"net/http"

	"golang.org/x/time/rate"
)

// paced keeps calls within Stripe's rate limit. A call whose turn would come after its deadline fails at once.
type paced struct {
	next    http.RoundTripper
	limiter *rate.Limiter
}

func pace(next http.RoundTripper, perSecond int) paced {
	if perSecond == 0 {
		return paced{next, rate.NewLimiter(rate.Inf, 0)}
	}
	return paced{next, rate.NewLimiter(rate.Limit(perSecond), max(1, perSecond/5))}
}

func (p paced) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := p.limiter.Wait(r.Context()); err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	}
	response, err := p.next.RoundTrip(r)
	// The library backs off and retries when it sees this header, but not on a plain 429.
	if err == nil && response.StatusCode == http.StatusTooManyRequests {
		response.Header.Set("Stripe-Should-Retry", "true")
	}
	return response, err
}

// BackedUp reports that a new call would wait over a second for its turn.
func (s *Stripe) BackedUp() bool { return s.Rate > 0 && s.calls.limiter.Tokens() < -float64(s.Rate) }
