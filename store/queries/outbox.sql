-- name: InsertEvents :exec
INSERT INTO outbox (topic, subject, version)
SELECT unnest(@topics::text[]), unnest(@subjects::text[]), unnest(@versions::bigint[]);

-- name: EventsAfter :many
SELECT tx, id, topic, subject, version, created_at FROM outbox
WHERE (tx, id) > (sqlc.arg(tx)::bigint, sqlc.arg(id)::bigint)
  AND tx < pg_snapshot_xmin(pg_current_snapshot())::text::bigint
ORDER BY tx, id
LIMIT @max_rows;

-- name: NewestEvent :one
SELECT tx, id FROM outbox WHERE tx < pg_snapshot_xmin(pg_current_snapshot())::text::bigint ORDER BY tx DESC, id DESC LIMIT 1;

-- name: OldestRunningTx :one
SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint;

-- name: AddConsumer :exec
INSERT INTO outbox_positions (consumer) VALUES (@consumer) ON CONFLICT DO NOTHING;

-- name: ConsumerHasWork :one
SELECT EXISTS (
    SELECT FROM outbox_positions p
    WHERE p.consumer = @consumer
      AND (p.tx, p.id) < (SELECT o.tx, o.id FROM outbox o ORDER BY o.tx DESC, o.id DESC LIMIT 1)
);

-- An advisory lock takes no transaction id, so a slow consumer does not hold back the other readers.
-- name: TryLock :one
SELECT pg_try_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: ConsumerPosition :one
SELECT tx, id FROM outbox_positions WHERE consumer = @consumer;

-- name: MoveConsumer :exec
UPDATE outbox_positions SET tx = @tx, id = @id WHERE consumer = @consumer;

-- name: ConsumerBacklogs :many
SELECT p.consumer, (SELECT count(*) FROM outbox o WHERE (o.tx, o.id) > (p.tx, p.id)) AS events
FROM outbox_positions p;

-- name: TrimOutbox :execrows
DELETE FROM outbox
WHERE (tx, id) IN (SELECT o.tx, o.id FROM outbox o ORDER BY o.tx, o.id LIMIT 10000)
  AND outbox.created_at < @before
  AND tx < (SELECT min(p.tx) FROM outbox_positions p);
