package httpapi

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"souk/internal/fault"
	"souk/resolvers"
	"souk/store"
	"souk/store/cache"
)

const (
	maxTokens = 15_000

	// Both caches are bounded by bytes of query text. A parsed document takes some tens of times its text.
	documentCacheBytes  = 1 << 20
	persistedQueryBytes = 16 << 20
)

// newExecutor holds every rule that must apply on all transports.
func (api *API) newExecutor() *executor.Executor {
	schema := api.config.Root.Schema()
	exec := executor.New(schema)
	exec.SetParserTokenLimit(maxTokens)
	exec.SetErrorPresenter(api.present)
	exec.SetRecoverFunc(api.recovered)
	documents := newTextCache(documentCacheBytes, func(query string, _ *ast.QueryDocument) int { return len(query) })
	exec.SetQueryCache(documents)
	exec.Use(extension.Introspection{})
	exec.Use(extension.AutomaticPersistedQuery{
		Cache: newTextCache(persistedQueryBytes, func(hash, query string) int { return len(hash) + len(query) }),
	})
	exec.Use(shapeGuard{valid: documents})
	exec.Use(limits{schema: schema.Schema(), maxDepth: api.config.MaxDepth, maxCost: api.config.MaxCost})
	exec.AroundOperations(api.contain)
	exec.AroundOperations(api.observe)
	exec.AroundOperations(api.bound)
	exec.AroundOperations(api.authenticate)
	exec.Use(api.config.Root)
	return exec
}

// textCache is a graphql.Cache that is bounded by size rather than by count.
type textCache[V any] struct{ entries cache.Local[string, V] }

func newTextCache[V any](bytes uint64, size func(string, V) int) textCache[V] {
	const overhead = 100
	return textCache[V]{otter.Must(&otter.Options[string, V]{
		MaximumWeight: bytes,
		Weigher:       func(key string, value V) uint32 { return uint32(overhead + size(key, value)) },
	})}
}

func (c textCache[V]) Get(_ context.Context, key string) (V, bool) {
	return c.entries.GetIfPresent(key)
}
func (c textCache[V]) Add(_ context.Context, key string, value V) {
	c.entries.Set(strings.Clone(key), value)
}

func isSubscription(ctx context.Context) bool {
	return graphql.GetOperationContext(ctx).Operation.Operation == ast.Subscription
}

func failed(err *gqlerror.Error) graphql.ResponseHandler {
	return graphql.OneShot(&graphql.Response{Errors: gqlerror.List{err}})
}

// observe logs each operation at debug level. Variables and query text may hold secrets, so it logs neither.
func (api *API) observe(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	if !api.config.Log.Enabled(ctx, slog.LevelDebug) || isSubscription(ctx) {
		return next(ctx)
	}
	started := time.Now()
	ctx, queries := store.WithQueryCount(ctx)
	respond := next(ctx)
	return func(ctx context.Context) *graphql.Response {
		response := respond(ctx)
		if response != nil {
			api.config.Log.Debug("operation", "request_id", requestID(ctx), "name", graphql.GetOperationContext(ctx).Operation.Name,
				"took", time.Since(started), "queries", queries.Load(), "errors", len(response.Errors))
		}
		return response
	}
}

// bound gives a query or a mutation its deadline, and counts an operation against its socket's limit.
func (api *API) bound(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	if !admit(ctx) {
		return failed(coded(fault.RateLimited, "a socket may run at most %d operations at once", maxSocketOperations))
	}
	if isSubscription(ctx) {
		return next(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	respond := next(ctx)
	return func(ctx context.Context) *graphql.Response {
		defer cancel()
		return respond(ctx)
	}
}

type credentialsKey struct{}

// withCredentials keeps an Authorization value, which is checked anew for each operation.
func withCredentials(ctx context.Context, authorization string) context.Context {
	if authorization == "" {
		return ctx
	}
	return context.WithValue(ctx, credentialsKey{}, authorization)
}

func bearer(authorization string) (token string) {
	if scheme, rest, ok := strings.Cut(authorization, " "); ok && strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(rest)
	}
	return authorization
}

// authenticate refuses a wrong token rather than serving its holder as a guest.
func (api *API) authenticate(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	token, _ := ctx.Value(credentialsKey{}).(string)
	if token == "" {
		return next(ctx)
	}
	token = bearer(token)
	accounts := api.config.Root.Accounts
	user, err := accounts.Authenticate(ctx, token)
	if err != nil {
		return failed(api.present(ctx, err))
	}
	respond := next(resolvers.WithSession(ctx, user, token))
	if !isSubscription(ctx) {
		return respond
	}

	// A subscription can outlive its session, so each event is checked before it is sent.
	ended := false
	return func(ctx context.Context) *graphql.Response {
		if ended {
			return nil
		}
		response := respond(ctx)
		if response == nil {
			return nil
		}
		if _, err := accounts.Authenticate(ctx, token); err != nil {
			ended = true
			return &graphql.Response{Errors: gqlerror.List{api.present(ctx, err)}}
		}
		return response
	}
}
