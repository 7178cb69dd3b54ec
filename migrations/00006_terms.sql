-- +goose Up

-- One row. revision rises with each edit of tax, shipping or an automatic discount, so that
-- checkout can tell whether a cart was priced on today's terms.
CREATE TABLE terms (
    revision bigint NOT NULL
);
INSERT INTO terms VALUES (1);

-- An empty region is the whole country. millionths is the rate: 230000 for 23%.
CREATE TABLE tax_rates (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    country text NOT NULL,
    region text NOT NULL,
    tax_class text NOT NULL,
    millionths bigint NOT NULL CHECK (millionths >= 0),
    UNIQUE (country, region, tax_class)
);

CREATE TABLE tax_included_currencies (
    currency text PRIMARY KEY
);

-- No countries means the rest of the world; no regions means the countries whole.
CREATE TABLE shipping_zones (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    countries text[] NOT NULL,
    regions text[] NOT NULL
);

CREATE TABLE shipping_methods (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    zone_id bigint NOT NULL REFERENCES shipping_zones ON DELETE CASCADE,
    name text NOT NULL,
    currency text NOT NULL,
    price bigint NOT NULL,
    price_per_kg bigint,
    free_from bigint,
    min_grams integer,
    max_grams integer
);

-- A discount with no code applies by itself. Its offer never changes once it is made.
CREATE TABLE discounts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    code text,
    code_key text UNIQUE,
    offer jsonb NOT NULL,
    starts_at timestamptz,
    ends_at timestamptz,
    usage_limit integer,
    usage_limit_per_customer integer,
    usage_count integer NOT NULL DEFAULT 0,
    CONSTRAINT never_overused CHECK (0 <= usage_count AND usage_count <= usage_limit)
) WITH (fillfactor = 70);
CREATE INDEX ON discounts (id) WHERE code IS NULL;

-- given_back is set when the order ends unpaid.
CREATE TABLE discount_uses (
    order_id uuid NOT NULL,
    discount_id bigint NOT NULL,
    user_id bigint,
    email_key text NOT NULL,
    amount bigint NOT NULL,
    given_back boolean NOT NULL DEFAULT false,
    PRIMARY KEY (order_id, discount_id)
);
CREATE INDEX ON discount_uses (user_id, discount_id) WHERE user_id IS NOT NULL;
CREATE INDEX ON discount_uses (email_key, discount_id);
