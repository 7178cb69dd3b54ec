-- COPY returns no ids, so they are taken first.
-- name: NextProductIDs :many
SELECT nextval('products_id_seq')::bigint FROM generate_series(1, @count::integer);

-- name: NextVariantIDs :many
SELECT nextval('variants_id_seq')::bigint FROM generate_series(1, @count::integer);

-- Leaves out an id whose address someone has registered.
-- name: NextSeedCustomerIDs :many
WITH taken AS (SELECT nextval('users_id_seq') AS id FROM generate_series(1, @count::integer))
SELECT taken.id::bigint FROM taken
WHERE (SELECT u.id FROM users u WHERE u.email_key = 'customer' || taken.id || '@example.com') IS NULL;

-- name: CopyProducts :copyfrom
INSERT INTO products (
    id, slug, name, description, description_html, brand, status, category_id, tags, attributes, images
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11);

-- name: CopyVariants :copyfrom
INSERT INTO variants (
    id, product_id, sku, options, prices, compare_at_prices, weight_grams, needs_shipping, tax_class, purchase_limit
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: CopyUsers :copyfrom
INSERT INTO users (id, email, email_key, name, password_hash, created_at) VALUES ($1, $2, $3, $4, $5, $6);

-- name: CopyPayments :copyfrom
INSERT INTO payments (intent_id, order_id, status, applied, amount, currency, created_at)
VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: CopyAdjustments :copyfrom
INSERT INTO inventory_adjustments (variant_id, delta, reason) VALUES ($1, $2, $3);

-- name: CountSeedProducts :one
SELECT count(*) FROM products WHERE category_id IN (SELECT c.id FROM categories c WHERE c.slug LIKE 'seed-%');

-- name: SellableProductIDs :many
SELECT p.id FROM products p
WHERE p.status = 'ACTIVE'
  AND EXISTS (SELECT FROM variants v WHERE v.product_id = p.id AND (v.prices ->> @currency::text)::bigint > 0)
ORDER BY p.id;

-- name: SeedCustomerRange :one
SELECT coalesce(min(id), 0)::bigint AS first, coalesce(max(id), 0)::bigint AS last
FROM users WHERE email_key = 'customer' || id || '@example.com';

-- name: SeedCustomersAmong :many
SELECT id FROM users WHERE id = ANY(@ids::bigint[]) AND email_key = 'customer' || id || '@example.com';

-- Each names its tables, because one that is analyzed while empty is then planned as if it stayed small.
-- name: AnalyzeCatalog :exec
ANALYZE categories, products, variants, inventory, inventory_adjustments;

-- name: AnalyzeUsers :exec
ANALYZE users;

-- name: AnalyzeOrders :exec
ANALYZE orders, order_lines, order_events, order_keys, payments;
