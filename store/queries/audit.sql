-- Each query returns a description of every row that breaks one rule.

-- name: AuditReserved :many
WITH held AS (
    SELECT l.variant_id, sum(l.quantity) AS units
    FROM order_lines l JOIN orders o ON o.id = l.order_id
    WHERE l.tracked AND o.status IN ('PENDING', 'PAID')
    GROUP BY l.variant_id
)
SELECT format('inventory variant_id=%s: %s reserved, open orders hold %s',
    coalesce(i.variant_id, held.variant_id), coalesce(i.reserved, 0), coalesce(held.units, 0))::text
FROM inventory i FULL JOIN held ON held.variant_id = i.variant_id
WHERE coalesce(i.reserved, 0) <> coalesce(held.units, 0)
LIMIT @max_rows;

-- name: AuditOnHand :many
SELECT format('inventory variant_id=%s: %s on hand, adjustments sum to %s', i.variant_id, i.on_hand, coalesce(a.units, 0))::text
FROM inventory i
LEFT JOIN (SELECT variant_id, sum(delta) AS units FROM inventory_adjustments GROUP BY variant_id) a
    ON a.variant_id = i.variant_id
WHERE i.on_hand <> coalesce(a.units, 0)
LIMIT @max_rows;

-- name: AuditNegative :many
SELECT format('inventory variant_id=%s: %s on hand, %s reserved', variant_id, on_hand, reserved)::text
FROM inventory WHERE reserved < 0 OR on_hand < reserved
UNION ALL
SELECT format('orders id=%s: a negative amount', id)::text
FROM orders WHERE least(subtotal, discount, shipping, tax, total, store_credit, refunded, total - store_credit) < 0
UNION ALL
SELECT format('order_lines order_id=%s position=%s: a negative amount', order_id, position)::text
FROM order_lines WHERE least(quantity, unit_price, discount, tax, total) < 0
UNION ALL
SELECT format('payments intent_id=%s: a negative amount', intent_id)::text
FROM payments WHERE amount < 0
LIMIT @max_rows;

-- name: AuditTotals :many
WITH lines AS (
    SELECT order_id, sum(quantity * unit_price) AS subtotal, sum(discount) AS discount
    FROM order_lines GROUP BY order_id
)
SELECT format('orders id=%s: subtotal %s and total %s, lines sum to %s',
    coalesce(o.id, lines.order_id), o.subtotal, o.total, coalesce(lines.subtotal, 0))::text
FROM orders o FULL JOIN lines ON lines.order_id = o.id
WHERE (o.subtotal, o.discount) IS DISTINCT FROM (lines.subtotal, lines.discount)
   OR o.total <> o.subtotal - o.discount + o.shipping + CASE WHEN o.tax_included THEN 0 ELSE o.tax END
UNION ALL
SELECT format('order_lines order_id=%s position=%s: total %s for %s at %s',
    l.order_id, l.position, l.total, l.quantity, l.unit_price)::text
FROM order_lines l WHERE l.total <> l.quantity * l.unit_price - l.discount
LIMIT @max_rows;

-- name: AuditPayments :many
WITH paid AS (
    SELECT order_id,
           count(*) FILTER (WHERE status = 'SUCCEEDED') AS payments,
           sum(amount) FILTER (WHERE status = 'SUCCEEDED' AND applied) AS kept,
           sum(amount) FILTER (WHERE status = 'REFUNDED' AND applied) AS refunded,
           min(currency) FILTER (WHERE applied) AS currency
    FROM payments GROUP BY order_id
), owed AS (
    SELECT id, status, currency, refunded, CASE WHEN status = 'PAID' THEN total - store_credit ELSE 0 END AS amount
    FROM orders
)
SELECT format('orders id=%s: %s and should hold %s %s, but %s payments hold %s %s; refunded %s of %s recorded',
    coalesce(owed.id, paid.order_id), coalesce(owed.status, 'missing'), owed.amount, owed.currency,
    coalesce(paid.payments, 0), coalesce(paid.kept, 0), coalesce(paid.currency, owed.currency),
    coalesce(paid.refunded, 0), owed.refunded)::text
FROM owed FULL JOIN paid ON paid.order_id = owed.id
WHERE owed.id IS NULL
   OR coalesce(paid.payments, 0) <> least(owed.amount, 1)
   OR coalesce(paid.kept, 0) <> owed.amount
   OR coalesce(paid.refunded, 0) <> owed.refunded
   OR paid.currency <> owed.currency
LIMIT @max_rows;

-- name: AuditRefunds :many
SELECT format('payments intent_id=%s: %s %s owed back since %s', intent_id, amount, currency, changed_at)::text
FROM payments WHERE status = 'REFUNDING' AND changed_at < now() - interval '1 hour'
LIMIT @max_rows;
