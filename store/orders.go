package store

import (
	"context"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// OrderQuery selects orders. A nil field matches all.
type OrderQuery struct {
	UserID        *int64
	GuestEmailKey string // with UserID, also the guests' orders to this address
	EmailKey      *string
	Statuses      []string
	Number        *int64
	ProductID     *int64
	Product       *string
	BeforeID      uuid.UUID
	MaxRows       int32
}

// ListOrders returns orders newest first. Its text names only the conditions that are given, and is
// planned for their values, so that each uses its own index.
func (db *DB) ListOrders(ctx context.Context, q OrderQuery) ([]Order, error) {
	conditions := []string{"id < @before"}
	args := pgx.NamedArgs{"before": q.BeforeID, "rows": q.MaxRows, "guest": q.GuestEmailKey}
	where := func(given bool, condition, name string, value any) {
		if given {
			conditions, args[name] = append(conditions, condition), value
		}
	}
	const hasLine = "EXISTS (SELECT FROM order_lines l WHERE l.order_id = orders.id AND "
	where(q.UserID != nil && q.GuestEmailKey == "", "user_id = @user", "user", q.UserID)
	where(q.UserID != nil && q.GuestEmailKey != "", "(user_id = @user OR (user_id IS NULL AND email_key = @guest))", "user", q.UserID)
	where(q.EmailKey != nil, "email_key = @email", "email", q.EmailKey)
	where(q.Statuses != nil, "status = ANY(@statuses)", "statuses", q.Statuses)
	where(q.Number != nil, "number = @number", "number", q.Number)
	where(q.ProductID != nil, hasLine+"l.product_id = @product)", "product", q.ProductID)
	where(q.Product != nil, hasLine+"(strpos(lower(l.name), lower(@text)) > 0 OR lower(l.sku) = lower(@text)))", "text", q.Product)

	statement := "SELECT * FROM orders WHERE " + strings.Join(conditions, " AND ") + " ORDER BY id DESC LIMIT @rows"
	rows, _ := db.pool.Query(ctx, statement, pgx.QueryExecModeCacheDescribe, args)
	return pgx.CollectRows(rows, pgx.RowToStructByName[Order])
}
