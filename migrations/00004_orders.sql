-- +goose Up

CREATE SEQUENCE order_numbers START 1001;

-- Ids are UUIDv7, so a range of ids is a month and an id finds its partition.
-- Amounts are minor units of the order's currency.
CREATE TABLE orders (
    id uuid PRIMARY KEY,
    number bigint NOT NULL,
    version integer NOT NULL,
    status text NOT NULL,
    user_id bigint,
    email text NOT NULL,
    email_key text NOT NULL,
    shipping_address jsonb,
    billing_address jsonb,
    shipping_method text,
    currency text NOT NULL,
    subtotal bigint NOT NULL,
    discount bigint NOT NULL,
    shipping bigint NOT NULL,
    tax bigint NOT NULL,
    tax_included boolean NOT NULL,
    total bigint NOT NULL,
    store_credit bigint NOT NULL,
    refunded bigint NOT NULL DEFAULT 0,
    placed_at timestamptz NOT NULL,
    paid_at timestamptz,
    expires_at timestamptz
) PARTITION BY RANGE (id);
CREATE INDEX ON orders (user_id, id) WHERE user_id IS NOT NULL;
CREATE INDEX ON orders (email_key, id);
CREATE INDEX ON orders (status, id);
CREATE INDEX ON orders (number);
CREATE INDEX ON orders (expires_at, id) WHERE expires_at IS NOT NULL;

-- tracked says whether the line reserved stock. A refunded unit counts as released if it had not
-- shipped, and otherwise as returned.
CREATE TABLE order_lines (
    order_id uuid NOT NULL,
    position integer NOT NULL,
    product_id bigint NOT NULL,
    variant_id bigint NOT NULL,
    tracked boolean NOT NULL,
    name text NOT NULL,
    sku text,
    quantity integer NOT NULL CHECK (quantity > 0),
    unit_price bigint NOT NULL,
    discount bigint NOT NULL,
    tax bigint NOT NULL,
    total bigint NOT NULL,
    needs_shipping boolean NOT NULL,
    shipped integer NOT NULL DEFAULT 0,
    released integer NOT NULL DEFAULT 0,
    returned integer NOT NULL DEFAULT 0,
    restocked integer NOT NULL DEFAULT 0,
    CONSTRAINT units_add_up CHECK (shipped + released <= quantity AND restocked <= returned AND returned <= shipped),
    PRIMARY KEY (order_id, position)
) PARTITION BY RANGE (order_id);
CREATE INDEX ON order_lines (product_id, order_id);

-- The timeline: one row for each version after the first, which the order's own row describes.
-- currency is empty where there is no amount.
CREATE TABLE order_events (
    order_id uuid NOT NULL,
    version integer NOT NULL,
    kind text NOT NULL,
    amount bigint,
    currency text NOT NULL,
    happened_at timestamptz NOT NULL,
    PRIMARY KEY (order_id, version)
) PARTITION BY RANGE (order_id);

-- One order for each cart. Unpartitioned, because a unique key cannot span partitions.
CREATE TABLE order_keys (
    cart_hash bytea PRIMARY KEY,
    order_id uuid NOT NULL
);

-- Signs order tokens. It lives here so that every server has the same one.
CREATE TABLE secrets (
    name text PRIMARY KEY,
    value bytea NOT NULL
);
INSERT INTO secrets VALUES ('order_token', uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- +goose StatementBegin
CREATE FUNCTION first_uuid_at(instant timestamp) RETURNS uuid LANGUAGE sql IMMUTABLE AS $$
    SELECT rpad(lpad(to_hex((extract(epoch FROM instant) * 1000)::bigint), 12, '0'), 32, '0')::uuid
$$;
-- +goose StatementEnd

-- ATTACH takes a weaker lock than CREATE ... PARTITION OF, so checkout goes on meanwhile.
-- +goose StatementBegin
CREATE FUNCTION create_order_partitions(since timestamptz, until timestamptz) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    month timestamp;
    parent text;
    child text;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('create_order_partitions'));
    FOR month IN
        SELECT generate_series(date_trunc('month', since AT TIME ZONE 'UTC'), until AT TIME ZONE 'UTC', '1 month')
    LOOP
        FOREACH parent IN ARRAY ARRAY['orders', 'order_lines', 'order_events'] LOOP
            child := parent || to_char(month, '_YYYY_MM');
            CONTINUE WHEN EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = child);
            EXECUTE format('CREATE TABLE %I (LIKE %I INCLUDING DEFAULTS INCLUDING CONSTRAINTS)', child, parent);
            EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
                parent, child, first_uuid_at(month), first_uuid_at(month + interval '1 month'));
        END LOOP;
    END LOOP;
END
$$;
-- +goose StatementEnd

-- One row for each PaymentIntent. applied marks the one that paid the order; other money goes back.
-- checked_at is when reconciliation first found it at Stripe.
CREATE TABLE payments (
    intent_id text PRIMARY KEY,
    order_id uuid NOT NULL,
    status text NOT NULL CHECK (status IN ('OPEN', 'CANCELLED', 'SUCCEEDED')),
    applied boolean NOT NULL,
    amount bigint NOT NULL,
    currency text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    checked_at timestamptz
);
CREATE INDEX ON payments (order_id);
CREATE INDEX ON payments USING brin (created_at);
CREATE UNIQUE INDEX paid_once ON payments (order_id) WHERE applied;

CREATE TABLE stripe_events (
    id text PRIMARY KEY,
    received_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON stripe_events USING brin (received_at);
