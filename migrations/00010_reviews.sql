-- +goose Up

CREATE TABLE reviews (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version integer NOT NULL,
    product_id bigint NOT NULL REFERENCES products,
    user_id bigint NOT NULL REFERENCES users,
    status text NOT NULL CHECK (status IN ('PENDING', 'APPROVED', 'REJECTED')),
    rating integer NOT NULL CHECK (rating BETWEEN 1 AND 5),
    title text,
    body text,
    author_name text NOT NULL,
    verified_purchase boolean NOT NULL,
    created_at timestamptz NOT NULL,
    CONSTRAINT one_review_each UNIQUE (user_id, product_id)
);
CREATE INDEX ON reviews (product_id, status, id);
CREATE INDEX ON reviews (status, id);

-- The approved reviews of a product. rank is their average in hundredths, followed by seven digits
-- of their count, so that one number serves search's filter and its sort.
CREATE TABLE product_ratings (
    product_id bigint PRIMARY KEY,
    stars integer[] NOT NULL CHECK (0 <= ALL(stars)),
    rank bigint NOT NULL
);
