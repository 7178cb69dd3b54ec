package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"souk/internal/fault"
	"souk/internal/once"
)

const (
	idempotencyHeader = "Idempotency-Key"
	replayedHeader    = "Idempotent-Replayed"

	// Guests cannot be told apart, so their keys must be too long to guess or to share by chance.
	minGuestKey = 16
	keyCost     = 2000
)

func (op *operation) takeIdempotencyKey(req *request) error {
	given := req.Extensions["idempotencyKey"]
	inBody, isText := given.(string)
	// The header's standard puts the key in quotes, and most clients do not.
	op.idempotencyKey = cmp.Or(strings.Trim(req.idempotencyKey, `"`), inBody)
	switch {
	case given != nil && !isText:
		return fault.New(fault.BadInput, "`extensions.idempotencyKey` must be a string")
	case op.idempotencyKey == "":
		return nil
	case nameOf(op.caller) == "" && len(op.idempotencyKey) < minGuestKey:
		return fault.New(fault.BadInput, "a guest's idempotency key must be random, with at least %d characters; use a UUID", minGuestKey)
	}
	op.Cost += keyCost
	return nil
}

// runOnce runs a mutation, unless its key has been used.
func (api *API) runOnce(ctx context.Context, op *operation) *graphql.Response {
	input, err := json.Marshal([]any{op.RawQuery, op.Operation.Name, op.Variables})
	if err != nil {
		return api.failure(ctx, err)
	}
	var response *graphql.Response
	request := once.Request{Caller: nameOf(op.caller), Key: op.idempotencyKey, Input: input}
	earlier, err := api.config.Replays.Do(ctx, request, func(ctx context.Context) []byte {
		response = api.run(ctx, op.whole())
		return encode(response)
	})
	if earlier != nil {
		op.replayed = true
		err = json.Unmarshal(earlier, &response)
	}
	if known, ok := fault.Refusal(err); ok {
		err = coded(known.Code, "%s", known.Message)
	}
	if err != nil {
		return api.failure(ctx, err)
	}
	return response
}
