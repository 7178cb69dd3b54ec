package resolvers

import (
	"context"
	"fmt"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"souk/graph"
	"souk/internal/account"
	"souk/internal/fault"
)

type sessionKey struct{}

type session struct {
	user  *account.User
	token string
}

// WithSession says who is calling. Without it, the caller is a guest.
func WithSession(ctx context.Context, user *account.User, token string) context.Context {
	return context.WithValue(ctx, sessionKey{}, session{user: user, token: token})
}

func sessionOf(ctx context.Context) session {
	s, _ := ctx.Value(sessionKey{}).(session)
	return s
}

// viewer is nil for a guest.
func viewer(ctx context.Context) *account.User { return sessionOf(ctx).user }

// access implements @access.
func access(ctx context.Context, _ any, next graphql.Resolver, rule graph.Access, needs *account.Permission) (any, error) {
	if err := require(ctx, rule); err != nil {
		return nil, err
	}
	if needs != nil && !viewer(ctx).Can(*needs) {
		return nil, fault.New(fault.Forbidden, "this needs the %s permission", *needs)
	}
	if rule == graph.AccessStaff && graphql.GetFieldContext(ctx).Object == "Mutation" {
		ctx = logged(ctx)
	}
	return next(ctx)
}

func require(ctx context.Context, rule graph.Access) error {
	if rule == graph.AccessPublic {
		return nil
	}
	switch user := viewer(ctx); {
	case user == nil:
		return fault.New(fault.Unauthenticated, "sign in first, and send the token as `Authorization: Bearer TOKEN`")
	case rule == graph.AccessUser || user.IsStaff():
		return nil
	}
	return fault.New(fault.Forbidden, "only staff may do this")
}

// Validate denies access by default: a server does not start with a root field that declares no rule,
// or that admits staff and names no permission.
func (*Root) Validate(executable graphql.ExecutableSchema) error {
	schema := executable.Schema()
	for _, root := range []string{schema.Query.Name, schema.Mutation.Name, schema.Subscription.Name} {
		for _, field := range schema.Types[root].Fields {
			switch declared := field.Directives.ForName("access"); {
			case strings.HasPrefix(field.Name, "__"):
			case declared == nil:
				return fmt.Errorf("%s.%s declares no @access rule", root, field.Name)
			case declared.Arguments.ForName("rule").Value.Raw == "STAFF" && declared.Arguments.ForName("needs") == nil:
				return fmt.Errorf("%s.%s is for staff, but names no permission", root, field.Name)
			}
		}
	}
	return nil
}
