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

-- name: ReplayFailed :execrows
UPDATE deliveries SET status = 'PENDING', tries = 0, due_at = @now::timestamptz WHERE webhook_id = @webhook_id AND status = 'FAILED';

-- name: WakeWebhook :exec
UPDATE webhooks SET rests_until = NULL WHERE id = @id;

-- name: LeaseWebhooks :many
UPDATE webhooks SET leased_until = @until::timestamptz
WHERE id IN (
    SELECT w.id FROM webhooks w
    WHERE NOT w.paused
      AND coalesce(greatest(w.leased_until, w.rests_until) <= @now::timestamptz, true)
      AND EXISTS (SELECT FROM deliveries d WHERE d.webhook_id = w.id AND d.due_at <= @now::timestamptz)
    FOR UPDATE SKIP LOCKED
)
RETURNING *;

-- name: ReleaseWebhook :exec
UPDATE webhooks SET leased_until = NULL, rests_until = @rests_until, paused = paused OR @gone::boolean WHERE id = @id;

-- name: DueDeliveries :many
SELECT * FROM deliveries WHERE webhook_id = @webhook_id AND due_at <= @now::timestamptz ORDER BY due_at LIMIT @max_rows;

-- name: RecordDelivery :exec
UPDATE deliveries SET status = @status, tries = @tries, attempts = @attempts, due_at = @due_at
WHERE webhook_id = @webhook_id AND id = @id;

-- name: TrimDeliveries :execrows
DELETE FROM deliveries
WHERE (webhook_id, id) IN (SELECT old.webhook_id, old.id FROM deliveries old WHERE old.created_at < @before LIMIT 10000);
