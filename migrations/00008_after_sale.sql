-- +goose Up

-- version is the order's version that the shipment made. lines is [{"position": 1, "quantity": 2}].
CREATE TABLE shipments (
    order_id uuid NOT NULL,
    version integer NOT NULL,
    carrier text,
    tracking_number text,
    lines jsonb NOT NULL,
    shipped_at timestamptz NOT NULL,
    PRIMARY KEY (order_id, version)
);

-- card goes back through Stripe and credit through the ledger; status is that of the card part.
-- shipping says whether the price of delivery was part of it. made_good is how much of a failed card
-- part has been refunded again.
CREATE TABLE refunds (
    id uuid PRIMARY KEY,
    order_id uuid NOT NULL,
    intent_id text,
    stripe_id text UNIQUE,
    origin text NOT NULL CHECK (origin IN ('STAFF', 'CANCELLATION', 'STRIPE', 'UNEXPECTED_PAYMENT')),
    status text NOT NULL CHECK (status IN ('REQUESTED', 'PENDING', 'SUCCEEDED', 'FAILED')),
    currency text NOT NULL,
    card bigint NOT NULL CHECK (card >= 0),
    credit bigint NOT NULL CHECK (credit >= 0),
    shipping boolean NOT NULL,
    failure text,
    made_good bigint NOT NULL CHECK (made_good BETWEEN 0 AND card),
    created_at timestamptz NOT NULL
);
CREATE INDEX ON refunds (order_id);
CREATE INDEX ON refunds (id) WHERE status <> 'SUCCEEDED';

CREATE TABLE disputes (
    id text PRIMARY KEY,
    order_id uuid NOT NULL,
    intent_id text NOT NULL,
    status text NOT NULL CHECK (status IN ('OPEN', 'LOST', 'WON')),
    currency text NOT NULL,
    amount bigint NOT NULL,
    reason text NOT NULL
);
CREATE INDEX ON disputes (order_id);

CREATE TABLE stripe_customers (
    user_id bigint PRIMARY KEY REFERENCES users,
    customer_id text NOT NULL
);

CREATE TABLE idempotency_keys (
    operation text NOT NULL,
    key text NOT NULL,
    input_hash bytea NOT NULL,
    PRIMARY KEY (operation, key)
);

CREATE TABLE saved_items (
    user_id bigint NOT NULL REFERENCES users,
    list text NOT NULL,
    variant_id bigint NOT NULL REFERENCES variants,
    product_id bigint NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, list, variant_id)
);
