-- name: AllCategories :many
SELECT * FROM categories ORDER BY id;

-- name: InsertCategory :one
INSERT INTO categories (parent_id, slug, name) VALUES ($1, $2, $3) RETURNING id;

-- name: ProductsByID :many
SELECT * FROM products WHERE id = ANY(@ids::bigint[]);

-- name: VariantsOfProducts :many
SELECT * FROM variants WHERE product_id = ANY(@product_ids::bigint[]) ORDER BY product_id, id;

-- name: ProductRevisions :many
SELECT id, revision FROM products WHERE id = ANY(@ids::bigint[]);

-- name: ProductIDBySlug :one
SELECT id FROM products WHERE slug = @slug;

-- name: ProductIDsAfter :many
SELECT id FROM products WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: ListProductsByNewest :many
SELECT id FROM products
WHERE status = ANY(@statuses::text[])
  AND (sqlc.narg(category_ids)::bigint[] IS NULL OR category_id = ANY(sqlc.narg(category_ids)::bigint[]))
  AND tags @> @tags::text[]
  AND id < @before_id
ORDER BY id DESC
LIMIT @max_rows;

-- name: ListProductsByName :many
SELECT id FROM products
WHERE status = ANY(@statuses::text[])
  AND (sqlc.narg(category_ids)::bigint[] IS NULL OR category_id = ANY(sqlc.narg(category_ids)::bigint[]))
  AND tags @> @tags::text[]
  AND (lower(name), id) > (lower(@after_name::text), @after_id::bigint)
ORDER BY lower(name), id
LIMIT @max_rows;

-- name: CountProducts :one
SELECT count(*) FROM products
WHERE status = ANY(@statuses::text[])
  AND (sqlc.narg(category_ids)::bigint[] IS NULL OR category_id = ANY(sqlc.narg(category_ids)::bigint[]))
  AND tags @> @tags::text[];

-- name: InsertProduct :one
INSERT INTO products (
    slug, name, description, description_html, brand, status, category_id, tags, attributes, images, edited_by
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
ON CONFLICT (slug) DO NOTHING
RETURNING id;

-- name: InsertVariants :copyfrom
INSERT INTO variants (
    product_id, sku, options, prices, compare_at_prices, weight_grams, needs_shipping, tax_class, purchase_limit, edited_by
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: LockVariants :exec
SELECT FROM variants WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- Locks the product, so that its edits and its variants' edits take turns.
-- name: RaiseProductRevision :exec
UPDATE products SET revision = revision + 1 WHERE id = @id;

-- name: UpdateProduct :exec
UPDATE products
SET slug = $1, name = $2, description = $3, description_html = $4, brand = $5, status = $6, category_id = $7,
    tags = $8, attributes = $9, images = $10, edited_by = $11, version = version + 1
WHERE id = $12;

-- name: UpdateVariant :exec
UPDATE variants
SET sku = $1, options = $2, prices = $3, compare_at_prices = $4, weight_grams = $5, needs_shipping = $6,
    tax_class = $7, purchase_limit = $8, edited_by = $9, version = version + 1
WHERE id = $10;
