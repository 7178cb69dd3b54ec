-- +goose Up

-- Without the search cluster, a filter on a rare brand would read every product.
CREATE INDEX ON products (brand, id) WHERE brand IS NOT NULL;
