-- +goose Up

-- Each edit raises terms.revision.
CREATE TABLE drops (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at timestamptz,
    limit_per_customer integer NOT NULL,
    needs_verified_email boolean NOT NULL,
    needs_captcha boolean NOT NULL,
    pass_seconds integer NOT NULL,
    hold_seconds integer NOT NULL,
    admissions_per_second integer NOT NULL,
    places_per_address integer NOT NULL,
    proof_of_work integer NOT NULL
);

-- An item outlasts its variant, because what was bought of it still counts toward the limit.
CREATE TABLE drop_items (
    drop_id bigint NOT NULL REFERENCES drops,
    variant_id bigint NOT NULL,
    product_id bigint NOT NULL,
    position integer NOT NULL,
    prices jsonb NOT NULL,
    PRIMARY KEY (drop_id, variant_id)
);

-- The passes that orders have spent. They are written under their drop's lock, so its serials commit in order.
CREATE TABLE drop_passes (
    place text PRIMARY KEY,
    drop_id bigint NOT NULL,
    order_id uuid NOT NULL,
    serial bigint NOT NULL GENERATED ALWAYS AS IDENTITY
);
CREATE INDEX ON drop_passes (drop_id, serial);

INSERT INTO secrets VALUES ('drop', uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

ALTER TABLE orders ADD drop_id bigint;
CREATE INDEX ON orders (drop_id, status) WHERE drop_id IS NOT NULL;

ALTER TABLE variants ADD issues_tickets boolean NOT NULL DEFAULT false;
ALTER TABLE order_lines ADD has_tickets boolean NOT NULL DEFAULT false;

-- Seats are given out by position, under the lock of their variant's stock.
CREATE TABLE seats (
    variant_id bigint NOT NULL REFERENCES variants ON DELETE CASCADE,
    label text NOT NULL,
    position integer NOT NULL,
    taken boolean NOT NULL DEFAULT false,
    PRIMARY KEY (variant_id, label)
);
CREATE INDEX ON seats (variant_id, position) WHERE NOT taken;

-- A ticket is written with its order, to hold its seat. It is shown, and good, only once the order is paid.
CREATE TABLE tickets (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code text NOT NULL UNIQUE,
    order_id uuid NOT NULL,
    position integer NOT NULL,
    variant_id bigint NOT NULL,
    seat text,
    void boolean NOT NULL DEFAULT false,
    checked_in_at timestamptz
);
CREATE INDEX ON tickets (order_id);
CREATE UNIQUE INDEX one_ticket_for_a_seat ON tickets (variant_id, seat) WHERE seat IS NOT NULL AND NOT void;
