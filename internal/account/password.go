package account

import (
	"context"
	"runtime"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"souk/internal/fault"
)

const (
	minPassword = 8
	maxPassword = 1024

	maxHashWait = 5 * time.Second
)

// OWASP's minimum for argon2id. Each hash stores its own parameters, so these can rise later.
var hashParams = &argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// hashing bounds the memory and the cores that a flood of sign-ins can take from checkout.
var hashing = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

// CheckPassword refuses a password that is too short or too long.
func CheckPassword(password string) error {
	if n := utf8.RuneCountInString(password); n < minPassword || n > maxPassword {
		return fault.New(fault.Invalid, "a password has from %d to %d characters", minPassword, maxPassword).At("password")
	}
	return nil
}

func hashPassword(ctx context.Context, password string) (string, error) {
	return inTurn(ctx, func() (string, error) {
		return argon2id.CreateHash(norm.NFC.String(password), hashParams)
	})
}

func passwordMatches(ctx context.Context, password, hash string) (bool, error) {
	return inTurn(ctx, func() (bool, error) {
		return argon2id.ComparePasswordAndHash(norm.NFC.String(password), hash)
	})
}

func inTurn[T any](ctx context.Context, work func() (T, error)) (none T, err error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
		return work()
	case <-time.After(maxHashWait):
		return none, fault.New(fault.Unavailable, "too many people are signing in; try again shortly")
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
