-- name: Secret :one
SELECT value FROM secrets WHERE name = @name;

-- name: CreateOrderPartitions :exec
SELECT create_order_partitions(@since::timestamptz, @until::timestamptz);

-- name: ClaimCarts :many
INSERT INTO order_keys (cart_hash, order_id)
SELECT unnest(@cart_hashes::bytea[]), unnest(@order_ids::uuid[])
RETURNING nextval('order_numbers')::bigint AS number;

-- name: InsertOrders :copyfrom
INSERT INTO orders (
    id, number, version, status, user_id, email, email_key, shipping_address, currency,
    subtotal, discount, shipping, tax, tax_included, total, store_credit, placed_at, expires_at
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18);

-- name: InsertOrderLines :copyfrom
INSERT INTO order_lines (
    order_id, position, product_id, variant_id, tracked, name, sku, quantity, unit_price, discount, tax, total
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);

-- name: OrderKeys :many
SELECT * FROM order_keys WHERE cart_hash = ANY(@cart_hashes::bytea[]);

-- name: OrderByID :one
SELECT * FROM orders WHERE id = @id;

-- name: OrdersByID :many
SELECT * FROM orders WHERE id = ANY(@ids::uuid[]);

-- name: OrderVersions :many
SELECT id, version FROM orders WHERE id = ANY(@ids::uuid[]);

-- Ascending order is what keeps concurrent batches from deadlocking.
-- name: LockOrders :many
SELECT * FROM orders WHERE id = ANY(@ids::uuid[]) ORDER BY id FOR NO KEY UPDATE;

-- name: LinesOfOrders :many
SELECT * FROM order_lines WHERE order_id = ANY(@order_ids::uuid[]) ORDER BY order_id, position;

-- name: UpdateOrders :exec
UPDATE orders o
SET version = change.version, status = change.status, refunded = change.refunded,
    expires_at = CASE WHEN change.status = 'PENDING' THEN change.expires_at END
FROM (
    SELECT unnest(@ids::uuid[]) AS id,
           unnest(@versions::integer[]) AS version,
           unnest(@statuses::text[]) AS status,
           unnest(@refunded::bigint[]) AS refunded,
           unnest(@expires_at::timestamptz[]) AS expires_at
) change
WHERE o.id = change.id AND o.id = ANY(@ids::uuid[]);

-- name: ListOrders :many
SELECT * FROM orders
WHERE id < @before_id
  AND (sqlc.narg(user_id)::bigint IS NULL OR user_id = sqlc.narg(user_id))
  AND (sqlc.narg(email_key)::text IS NULL OR email_key = sqlc.narg(email_key))
  AND (sqlc.narg(statuses)::text[] IS NULL OR status = ANY(sqlc.narg(statuses)::text[]))
ORDER BY id DESC
LIMIT @max_rows;

-- name: ExpiredOrders :many
SELECT id, expires_at FROM orders
WHERE expires_at <= @now::timestamptz AND (expires_at, id) > (@after_time::timestamptz, @after_id::uuid)
ORDER BY expires_at, id
LIMIT @max_rows;
