-- name: InsertWebhook :one
INSERT INTO webhooks (partner_id, url, topics, secret) VALUES ($1, $2, $3, $4) RETURNING *;

-- name: WebhookByID :one
SELECT * FROM webhooks WHERE id = @id;

-- name: LockWebhook :one
SELECT sqlc.embed(w), sqlc.embed(p) FROM webhooks w JOIN partners p ON p.id = w.partner_id WHERE w.id = @id FOR UPDATE OF w;

-- name: LockPartner :one
SELECT * FROM partners WHERE name = @name FOR NO KEY UPDATE;

-- name: WebhooksOfPartners :many
SELECT * FROM webhooks WHERE partner_id = ANY(@partner_ids::bigint[]) ORDER BY id;

-- name: Subscribers :many
SELECT w.id, w.topics, sqlc.embed(p) FROM webhooks w JOIN partners p ON p.id = w.partner_id;

-- name: UpdateWebhook :exec
UPDATE webhooks SET url = @url, topics = @topics, paused = @paused, rests_until = NULL WHERE id = @id;

-- name: RotateWebhookSecret :one
UPDATE webhooks SET old_secret = secret, old_secret_until = @until::timestamptz, secret = @secret WHERE id = @id RETURNING *;

-- name: DeleteWebhook :execrows
DELETE FROM webhooks WHERE id = @id;

-- name: InsertDeliveries :copyfrom
INSERT INTO deliveries (webhook_id, id, topic, body, due_at, created_at) VALUES ($1, $2, $3, $4, $5, $6);

-- name: ListDeliveries :many
SELECT * FROM deliveries WHERE webhook_id = @webhook_id AND id < @before_id ORDER BY id DESC LIMIT @max_rows;

-- name: ListDeliveriesIn :many
SELECT * FROM deliveries WHERE webhook_id = @webhook_id AND status = @status AND id < @before_id ORDER BY id DESC LIMIT @max_rows;

-- name: ReplayDelivery :execrows
UPDATE deliveries SET status = 'PENDING', tries = 0, due_at = @now::timestamptz WHERE webhook_id = @webhook_id AND id = @id;

-- name: ReplayFailed :many
UPDATE deliveries d SET status = 'PENDING', tries = 0, due_at = @now::timestamptz
WHERE d.webhook_id = @webhook_id AND d.id IN (
    SELECT failed.id FROM deliveries failed
    WHERE failed.webhook_id = @webhook_id AND failed.status = 'FAILED' AND failed.id > @after_id
    ORDER BY failed.id LIMIT 2000
    FOR UPDATE SKIP LOCKED
)
RETURNING d.id;

-- name: WakeWebhook :exec
UPDATE webhooks SET rests_until = NULL WHERE id = @id;

-- name: ReadyWebhooks :many
SELECT sqlc.embed(w), sqlc.embed(p) FROM webhooks w JOIN partners p ON p.id = w.partner_id
WHERE NOT w.paused
  AND coalesce(w.rests_until <= @now::timestamptz, true)
  AND (SELECT min(d.due_at) FROM deliveries d WHERE d.webhook_id = w.id) <= @now::timestamptz;

-- It leaves an endpoint that has moved meanwhile.
-- name: HaltWebhook :exec
UPDATE webhooks SET rests_until = @until::timestamptz, paused = paused OR @gone::boolean WHERE id = @id AND url = @url;

-- name: ClaimDeliveries :many
WITH due AS MATERIALIZED (
    SELECT waiting.id FROM deliveries waiting
    WHERE waiting.webhook_id = @webhook_id AND waiting.due_at <= @now::timestamptz
    ORDER BY waiting.due_at LIMIT @max_rows
    FOR UPDATE SKIP LOCKED
)
UPDATE deliveries d SET due_at = @until::timestamptz FROM due WHERE d.webhook_id = @webhook_id AND d.id = due.id
RETURNING d.*;

-- name: RecordDelivery :exec
UPDATE deliveries SET status = @status, tries = @tries, attempts = @attempts, due_at = @due_at
WHERE webhook_id = @webhook_id AND id = @id AND due_at = @leased_until::timestamptz;

-- name: TrimDeliveries :execrows
DELETE FROM deliveries
WHERE (webhook_id, id) IN (
    SELECT old.webhook_id, old.id FROM deliveries old WHERE old.created_at < @before
    ORDER BY old.created_at LIMIT 10000
    FOR UPDATE SKIP LOCKED
);
