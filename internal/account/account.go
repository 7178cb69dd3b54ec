// Package account holds users, their passwords and their sessions.
package account

import (
	"cmp"
	"context"
	"time"

	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/postal"
	"souk/store"
	"souk/store/cache"
)

const maxName = 200

// Role decides what a user may do.
type Role string

// The roles.
const (
	Customer Role = "CUSTOMER"
	Staff    Role = "STAFF"
)

// User is a customer or a member of staff. A nil *User is a guest.
type User struct {
	ID    int64
	Email string
	Name  string
	Role  Role
}

// GlobalID is the user's id in the API.
func (u *User) GlobalID() string { return ids.User.Format(u.ID) }

// IsStaff is false for a guest.
func (u *User) IsStaff() bool { return u != nil && u.Role == Staff }

// Key is 0 for a guest.
func (u *User) Key() int64 {
	if u == nil {
		return 0
	}
	return u.ID
}

// Accounts registers users and signs them in.
type Accounts struct {
	DB           *store.DB
	Redis        *cache.Redis
	Now          func() time.Time
	LimitSignIns bool
}

// NewUser describes a user to create.
type NewUser struct {
	Email    string
	Password string
	Name     string
	Role     Role
}

// Create adds a user. E-mail addresses that differ only in letter case are the same.
func (a *Accounts) Create(ctx context.Context, n NewUser) (*User, error) {
	err := cmp.Or(postal.CleanEmail(&n.Email), CheckPassword(n.Password), fault.Required("name", &n.Name, maxName))
	if err != nil {
		return nil, err
	}
	hash, err := hashPassword(ctx, n.Password)
	if err != nil {
		return nil, err
	}
	row, err := a.DB.InsertUser(ctx, store.InsertUserParams{
		Email:        n.Email,
		EmailKey:     postal.EmailKey(n.Email),
		Name:         n.Name,
		Role:         string(n.Role),
		PasswordHash: hash,
	})
	if store.Violates(err, "users_email_key_key") {
		return nil, fault.New(fault.AlreadyExists, "an account with this e-mail address exists").At("email")
	}
	return found(row, err)
}

// EnsureStaff creates a member of staff, or gives an existing one this password.
func (a *Accounts) EnsureStaff(ctx context.Context, email, password, name string) error {
	row, err := a.DB.UserByEmail(ctx, postal.EmailKey(email))
	if store.IsNoRows(err) {
		_, err = a.Create(ctx, NewUser{Email: email, Password: password, Name: name, Role: Staff})
		return err
	}
	if err != nil {
		return err
	}
	if Role(row.Role) != Staff {
		return fault.New(fault.AlreadyExists, "%s is a customer's account", email)
	}
	if same, err := passwordMatches(ctx, password, row.PasswordHash); err != nil || same {
		return err
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return err
	}
	return a.DB.ResetPassword(ctx, hash, row.ID)
}

// ByID returns nil for an unknown user.
func (a *Accounts) ByID(ctx context.Context, id int64) (*User, error) {
	return found(a.DB.UserByID(ctx, id))
}

func found(row store.User, err error) (*User, error) {
	if store.IsNoRows(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &User{ID: row.ID, Email: row.Email, Name: row.Name, Role: Role(row.Role)}, nil
}
