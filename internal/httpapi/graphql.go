package httpapi

import (
	"context"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"souk/internal/fault"
)

const (
	jsonType     = "application/json"
	responseType = "application/graphql-response+json"
	streamType   = "text/event-stream"

	maxRejections = 20 // errors listed for an invalid operation
)

// serveGraphQL speaks GraphQL over HTTP. gqlgen's own transports answer 200 to an oversized body
// and echo malformed JSON, and leave no place for a response cache.
func (api *API) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		api.serveWebsocket(w, r)
		return
	}
	text, refused := api.readRequest(w, r)
	if refused != nil {
		refused.reply().write(w, r)
		return
	}

	// Only guests share responses: what a signed-in caller sees may depend on who they are.
	authorization := r.Header.Get("Authorization")
	shareable := authorization == "" && !acceptsOnlyStream(r)
	key := api.responses.key(r.Method, text)
	if shareable {
		if cached, ok := api.responses.get(key); ok {
			cached.write(w, r)
			return
		}
	}

	ctx := withCredentials(withRequestID(graphql.StartOperationTrace(r.Context()), w), authorization)
	op, rejection := api.prepare(ctx, r, text)
	switch {
	case rejection != nil:
		rejection.write(w, r)
	case op.Operation.Operation == ast.Subscription || acceptsOnlyStream(r):
		api.serveEventStream(ctx, w, op)
	case shareable && maxAgeOf(op) > 0:
		api.responses.share(ctx, key, maxAgeOf(op), func(ctx context.Context) *reply { return api.execute(ctx, op) }).write(w, r)
	default:
		api.execute(ctx, op).write(w, r)
	}
}

// acceptsOnlyStream is false for clients such as urql, which offer to take a stream for everything.
func acceptsOnlyStream(r *http.Request) bool {
	accept := r.Header.Get("Accept")
	return strings.Contains(accept, streamType) && !strings.Contains(accept, "json")
}

// prepare parses, validates and measures the operation, or says why it cannot run.
func (api *API) prepare(ctx context.Context, r *http.Request, text string) (*graphql.OperationContext, *reply) {
	params, refused := parseRequest(r.Method, text)
	if refused != nil {
		return nil, refused.reply()
	}
	op, errs := api.executor.CreateOperationContext(ctx, params)
	if errs != nil {
		return nil, rejected(r, errs)
	}

	switch kind := op.Operation.Operation; {
	case kind == ast.Mutation && r.Method == http.MethodGet:
		return nil, (&refusal{http.StatusMethodNotAllowed, "send a mutation by POST"}).reply()
	case kind == ast.Subscription && !strings.Contains(r.Header.Get("Accept"), streamType):
		return nil, (&refusal{http.StatusNotAcceptable, "a subscription needs a WebSocket, or `Accept: " + streamType + "`"}).reply()
	}
	return op, nil
}

// rejected answers for an invalid operation. The older media type keeps to 200, as its clients expect.
func rejected(r *http.Request, errs gqlerror.List) *reply {
	status := http.StatusOK
	if mediaTypeFor(r) == responseType {
		status = http.StatusBadRequest
	}
	errs = errs[:min(len(errs), maxRejections)]
	for _, err := range errs {
		if err.Extensions["code"] == nil {
			err.Extensions = map[string]any{"code": string(fault.BadInput)}
		}
		// It is an invitation to send the text, and some clients give up on any other status.
		if err.Extensions["code"] == "PERSISTED_QUERY_NOT_FOUND" {
			status = http.StatusOK
		}
	}
	return newReply(status, &graphql.Response{Errors: errs})
}

func (api *API) execute(ctx context.Context, op *graphql.OperationContext) *reply {
	respond, ctx := api.executor.DispatchOperation(ctx, op)
	response := respond(ctx)
	if response == nil {
		response = &graphql.Response{Errors: gqlerror.List{api.present(ctx, ctx.Err())}}
	}
	return newReply(http.StatusOK, response)
}

func (r *refusal) reply() *reply {
	return newReply(r.status, &graphql.Response{Errors: gqlerror.List{coded(fault.BadInput, "%s", r.message)}})
}
