package httpapi

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"souk/internal/budget"
	"souk/internal/fault"
	"souk/resolvers"
)

const (
	minCost = 100
	// invalidCost is for a request that is refused, as validation may have been all of its work.
	invalidCost = 5000

	staffFactor = 10
)

// Budgets are the cost that a client may spend in a minute, and what it may keep open on one server.
type Budgets struct {
	Address       int
	Customer      int
	Sockets       int
	Subscriptions int
}

var budgetHeaders = []string{"RateLimit-Limit", "RateLimit-Remaining", "RateLimit-Reset", "RateLimit-Cost"}

func refusalCost(err *gqlerror.Error) int {
	if code := codeOf(err); code == notPersisted || code == fault.Unavailable {
		return minCost // the client did nothing wrong
	}
	return invalidCost
}

// bucketsOf has customers pay from their address too, as anyone can open many accounts.
func (api *API) bucketsOf(caller *resolvers.Caller) []budget.Bucket {
	budgets := api.config.Budgets
	address := budget.Bucket{Key: caller.Address, Limit: budgets.Address}
	switch {
	case caller.Partner != nil:
		return []budget.Bucket{{Key: nameOf(caller), Limit: caller.Partner.Quota}}
	case caller.User.IsStaff():
		return []budget.Bucket{{Key: nameOf(caller), Limit: budgets.Customer * staffFactor}}
	case caller.User != nil:
		return []budget.Bucket{{Key: nameOf(caller), Limit: budgets.Customer}, address}
	}
	return []budget.Bucket{address}
}

// checkAffordable refuses an operation for which no wait would be long enough.
func (api *API) checkAffordable(op *operation) error {
	if api.config.Limiter == nil {
		return nil
	}
	for _, bucket := range api.bucketsOf(op.caller) {
		if op.Cost > bucket.Limit {
			return fault.New(fault.BadInput, "the operation costs %d, and your budget for a minute is %d", op.Cost, bucket.Limit)
		}
	}
	return nil
}

// charge leaves the tightest balance in op.
func (api *API) charge(ctx context.Context, op *operation, from origin, cost int) *gqlerror.Error {
	if api.config.Limiter == nil {
		return nil
	}
	op.charged = cost
	for i, bucket := range api.bucketsOf(op.caller) {
		balance := api.config.Limiter.Take(ctx, bucket, cost)
		if i == 0 || balance.RetryAfter > 0 || balance.Remaining < op.balance.Remaining {
			op.balance = balance
		}
		if balance.RetryAfter > 0 {
			api.config.Limiter.Bar(from.barKey(nameOf(op.caller) != ""), balance)
			return op.overBudget()
		}
	}
	return nil
}

// barKey is known before a token is looked up. A token that proved good is barred by itself, and so is an
// address's traffic without one, so a flood from guests does not shut out staff or partners beside them.
func (o origin) barKey(goodToken bool) string {
	switch {
	case goodToken:
		return "token " + o.token
	case o.token != "":
		return "wrong tokens from " + o.address
	}
	return o.address
}

// checkBar refuses a client that was refused a moment ago, before any work is done for it.
func (api *API) checkBar(op *operation, from origin) *gqlerror.Error {
	if api.config.Limiter == nil {
		return nil
	}
	balance, barred := api.config.Limiter.Barred(from.barKey(false))
	if !barred && from.token != "" {
		balance, barred = api.config.Limiter.Barred(from.barKey(true))
	}
	if !barred {
		return nil
	}
	op.balance = balance
	return op.overBudget()
}

// turnAway charges the sender of a request that is not even an operation.
func (api *API) turnAway(w http.ResponseWriter, r *http.Request, refused *refusal) {
	from := api.originOf(r)
	op := &operation{caller: &resolvers.Caller{Address: from.address}}
	if over := cmp.Or(api.checkBar(op, from), api.charge(r.Context(), op, from, invalidCost)); over != nil {
		op.tellBudget(w.Header())
		rejected(r, gqlerror.List{over}).write(w, r)
		return
	}
	refused.reply().write(w, r)
}

func (op *operation) overBudget() *gqlerror.Error {
	err := retryLater(fault.RateLimited, op.balance.RetryAfter, "your budget is spent; try again in %d s", seconds(op.balance.RetryAfter))
	err.Extensions["rateLimit"] = op.budget()
	return err
}

func (op *operation) budget() map[string]int {
	return map[string]int{"limit": op.balance.Limit, "remaining": op.balance.Remaining, "reset": seconds(op.balance.Reset), "cost": op.charged}
}

func (op *operation) tellBudget(header http.Header) {
	if op.balance.Limit == 0 {
		return
	}
	for i, value := range []int{op.balance.Limit, op.balance.Remaining, seconds(op.balance.Reset), op.charged} {
		header.Set(budgetHeaders[i], strconv.Itoa(value))
	}
}

func seconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }
