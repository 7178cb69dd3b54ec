package resolvers

import (
	"context"

	"souk/graph"
	"souk/internal/account"
	"souk/internal/fault"
)

func (queryResolver) Me(ctx context.Context) (*account.User, error) { return viewer(ctx), nil }

// user returns nil unless the caller is that user or staff.
func (r *Root) user(ctx context.Context, id int64) (*account.User, error) {
	if caller := viewer(ctx); caller.Key() != id && !caller.IsStaff() {
		return nil, nil
	}
	return r.Accounts.ByID(ctx, id)
}

func (r mutationResolver) UserRegister(ctx context.Context, in graph.UserRegisterInput) (*graph.SessionPayload, error) {
	user, err := r.Accounts.Create(ctx, account.NewUser{Email: in.Email, Password: in.Password, Name: in.Name, Role: account.Customer})
	return r.signIn(ctx, user, fault.At(err, "input"))
}

func (r mutationResolver) SessionCreate(ctx context.Context, in graph.SessionCreateInput) (*graph.SessionPayload, error) {
	user, err := r.Accounts.Verify(ctx, in.Email, in.Password)
	payload, err := r.signIn(ctx, user, err)
	if err == nil && payload.User != nil && in.GuestCartID != nil {
		if warning := r.Checkout.MergeCart(ctx, user, *in.GuestCartID); warning != nil {
			payload.Warnings = []fault.Error{*warning.At("input", "guestCartId")}
		}
	}
	return payload, err
}

func (r *Root) signIn(ctx context.Context, user *account.User, err error) (*graph.SessionPayload, error) {
	user, refusals, err := outcome(user, err)
	if user == nil {
		return &graph.SessionPayload{UserErrors: refusals}, err
	}
	token, err := r.Accounts.StartSession(ctx, user)
	loadersOf(ctx).signedIn = user
	return &graph.SessionPayload{Token: &token, User: user}, err
}

func (r mutationResolver) SessionDelete(ctx context.Context, everywhere bool) (*graph.UserPayload, error) {
	s := sessionOf(ctx)
	if everywhere {
		return &graph.UserPayload{User: s.user}, r.Accounts.EndSessions(ctx, s.user)
	}
	return &graph.UserPayload{User: s.user}, r.Accounts.EndSession(ctx, s.token)
}
