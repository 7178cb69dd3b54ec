-- Waits for a transaction that holds the same key to end.
-- name: InsertIdempotencyKey :execrows
INSERT INTO idempotency_keys (operation, key, input_hash) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: IdempotentInput :one
SELECT input_hash FROM idempotency_keys WHERE operation = @operation AND key = @key;
