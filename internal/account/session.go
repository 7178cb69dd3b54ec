package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"souk/internal/fault"
	"souk/internal/postal"
	"souk/store"
)

const (
	sessionLifetime = 30 * 24 * time.Hour

	maxSignInTries = 20
	signInWindow   = 5 * time.Minute
)

var (
	errCredentials = fault.New(fault.InvalidCredentials, "the e-mail address or the password is wrong")
	errSession     = fault.New(fault.Unauthenticated, "the session has ended or its token is wrong; sign in again")
)

// digest is how a token is stored, so that a copy of the database signs nobody in.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Verify returns the user whose credentials these are.
func (a *Accounts) Verify(ctx context.Context, email, password string) (*User, error) {
	key := postal.EmailKey(email)
	tries := "sign-ins:" + hex.EncodeToString(digest(key))
	if a.LimitSignIns {
		// With Redis down the count is 0: people can still sign in, as fast as hashing allows.
		if count, _ := a.Redis.Count(ctx, tries, signInWindow); count > maxSignInTries {
			return nil, fault.New(fault.RateLimited, "too many failed sign-ins; try again in a few minutes")
		}
	}

	row, err := a.DB.UserByEmail(ctx, key)
	if store.IsNoRows(err) {
		// Take as long as a wrong password does.
		_, err = hashPassword(ctx, password)
		return nil, cmp.Or(err, error(errCredentials))
	}
	if err != nil {
		return nil, err
	}
	if right, err := passwordMatches(ctx, password, row.PasswordHash); !right {
		return nil, cmp.Or(err, error(errCredentials))
	}
	if a.LimitSignIns {
		_ = a.Redis.Delete(ctx, tries) // it expires by itself
	}
	return found(row, nil)
}

// StartSession returns a new session's token.
func (a *Accounts) StartSession(ctx context.Context, user *User) (string, error) {
	token := "ses_" + rand.Text()
	return token, a.DB.InsertSession(ctx, digest(token), user.ID, a.Now().Add(sessionLifetime))
}

// Authenticate returns a session's user. It asks Postgres each time, so a revocation holds at once.
func (a *Accounts) Authenticate(ctx context.Context, token string) (*User, error) {
	user, err := found(a.DB.UserBySession(ctx, digest(token), a.Now()))
	if err == nil && user == nil {
		return nil, errSession
	}
	return user, err
}

// EndSession revokes one session.
func (a *Accounts) EndSession(ctx context.Context, token string) error {
	return a.DB.DeleteSession(ctx, digest(token))
}

// EndSessions revokes all of a user's sessions.
func (a *Accounts) EndSessions(ctx context.Context, user *User) error {
	return a.DB.DeleteSessionsOfUser(ctx, user.ID)
}

// TrimSessions deletes the sessions that have expired.
func (a *Accounts) TrimSessions(ctx context.Context) error {
	return a.DB.DeleteExpiredSessions(ctx, a.Now())
}
