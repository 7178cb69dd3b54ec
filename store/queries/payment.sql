-- name: PaymentsOfOrders :many
SELECT * FROM payments WHERE order_id = ANY(@order_ids::uuid[]);

-- name: UpsertPayments :exec
INSERT INTO payments (intent_id, order_id, status, applied, amount, currency)
SELECT unnest(@intent_ids::text[]), unnest(@order_ids::uuid[]), unnest(@statuses::text[]),
       unnest(@applied::boolean[]), unnest(@amounts::bigint[]), unnest(@currencies::text[])
ON CONFLICT (intent_id) DO UPDATE
SET status = excluded.status, applied = excluded.applied, amount = excluded.amount, currency = excluded.currency,
    changed_at = now();

-- Returns the ids that were not seen before.
-- name: InsertStripeEvents :many
INSERT INTO stripe_events (id) SELECT unnest(@ids::text[]) ORDER BY 1 ON CONFLICT DO NOTHING RETURNING id;

-- name: DeleteOldStripeEvents :exec
DELETE FROM stripe_events WHERE received_at < @before;
