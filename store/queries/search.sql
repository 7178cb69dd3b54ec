-- name: NextSearchVersion :one
SELECT nextval('search_versions')::bigint;

-- The waiting form of TryLock.
-- name: WaitForLock :exec
SELECT pg_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: AddSales :exec
INSERT INTO product_sales (product_id, units)
SELECT product_id, sum(quantity) FROM order_lines WHERE order_id = ANY(@order_ids::uuid[]) GROUP BY product_id
ON CONFLICT (product_id) DO UPDATE SET units = product_sales.units + excluded.units;

-- name: RankSales :many
UPDATE product_sales SET ranked = units
WHERE product_id = ANY(ARRAY(
    SELECT s.product_id FROM product_sales s
    WHERE s.units <> s.ranked
    ORDER BY s.units - s.ranked DESC
    LIMIT @max_rows
    FOR UPDATE SKIP LOCKED
))
RETURNING product_id;

-- name: RankedSales :many
SELECT product_id, ranked FROM product_sales WHERE product_id = ANY(@product_ids::bigint[]);
