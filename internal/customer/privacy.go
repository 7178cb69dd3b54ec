package customer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/google/uuid"

	"souk/internal/account"
	"souk/internal/cart"
	"souk/internal/checkout"
	"souk/internal/fault"
	"souk/internal/ledger"
	"souk/internal/link"
	"souk/internal/order"
	"souk/internal/payment"
	"souk/internal/postal"
	"souk/internal/promotion"
	"souk/internal/saved"
	"souk/store"
)

// Person is an account, the guest orders to an address, or both.
type Person order.Owner

// Self is the person that a user has proved to be.
func Self(user *account.User) Person { return Person(checkout.Owner(user)) }

// ByEmail is for staff, who have checked by other means that the address is the person's.
func (d Desk) ByEmail(ctx context.Context, email string) (Person, error) {
	if err := postal.CleanEmail(&email); err != nil {
		return Person{}, err
	}
	user, err := d.Accounts.ByEmail(ctx, email)
	return Person{UserID: user.Key(), EmailKey: postal.EmailKey(email)}, err
}

// Export returns all that the shop keeps on a person, as one JSON object.
func (d Desk) Export(ctx context.Context, who Person) (string, error) {
	data := map[string]any{}
	var err error
	if data["payment_methods"], err = d.PaymentMethods(ctx, who.UserID); err != nil {
		return "", err
	}
	current, err := d.Carts.Current(ctx, who.UserID)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return "", err
	}
	data["cart"] = current
	var visitor *uuid.UUID
	if current != nil {
		visitor = current.VisitorID
	}
	err = d.DB.InTx(ctx, func(tx *store.Tx) error {
		orderIDs, err := order.Owner(who).IDs(ctx, tx.Queries)
		if err != nil {
			return err
		}
		stored, err := tx.ExportPerson(ctx, who.UserID, orderIDs, visitor)
		if err != nil {
			return err
		}
		var parts map[string]json.RawMessage
		err = json.Unmarshal(stored, &parts)
		for name, part := range parts {
			data[name] = part
		}
		return err
	})
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(data)
	return string(encoded), err
}

// Erase removes a person from Postgres at once, and from Stripe and Redis through jobs. Orders and
// ledger entries keep their amounts.
func (d Desk) Erase(ctx context.Context, who Person) error {
	return d.DB.InLockingTx(ctx, func(tx *store.Tx) error {
		if who.UserID != 0 {
			if err := d.eraseAccount(ctx, tx, who.UserID); err != nil {
				return err
			}
		}
		orderIDs, err := order.Owner(who).IDs(ctx, tx.Queries)
		if err != nil {
			return err
		}
		if err := d.Orders.Erase(ctx, tx, orderIDs, d.Now()); err != nil {
			return err
		}
		if err := promotion.Erase(ctx, tx, orderIDs); err != nil {
			return err
		}
		if err := ledger.Forfeit(ctx, tx, who.UserID); err != nil {
			return err
		}
		return tx.Enqueue(ctx, EraseJob{UserID: who.UserID, EmailHash: emailHash(who.EmailKey)}, nil)
	})
}

func (d Desk) eraseAccount(ctx context.Context, tx *store.Tx, userID int64) error {
	user, err := account.Lock(ctx, tx, userID)
	if err != nil {
		return err
	}
	if err := user.Erase(ctx, tx); err != nil {
		return err
	}
	return cmp.Or(
		saved.Erase(ctx, tx, userID),
		link.Disown(ctx, tx, userID),
		payment.Forget(ctx, tx, userID),
		d.Reviews.Erase(ctx, tx, userID),
		tx.DeleteViews(ctx, userID),
	)
}

// EraseJob deletes an erased person's carts. It is stored in the job queue, so its kind and tags are a
// storage format.
type EraseJob struct {
	UserID    int64  `json:"user"`
	EmailHash string `json:"emailHash"`
}

// Kind names the job in the queue.
func (EraseJob) Kind() string { return "erase" }

func emailHash(email string) string {
	sum := sha256.Sum256([]byte(postal.EmailKey(email)))
	return hex.EncodeToString(sum[:])
}

// FinishErasure does the job. It is safe to repeat.
func (d Desk) FinishErasure(ctx context.Context, job EraseJob) error {
	isTheirs := func(c *cart.Cart) bool { return c.Owner == 0 && c.Email != nil && emailHash(*c.Email) == job.EmailHash }
	return d.Carts.Erase(ctx, job.UserID, isTheirs)
}
