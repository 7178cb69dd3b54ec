-- +goose Up

-- How far each partition of the checkout log has been decided. It commits with the orders.
CREATE TABLE checkout_offsets (
    topic text NOT NULL,
    partition_id integer NOT NULL,
    next_offset bigint NOT NULL,
    PRIMARY KEY (topic, partition_id)
);

-- What became of each queued request: an order, or a refusal. Ids are UUIDv7.
CREATE TABLE checkout_outcomes (
    id uuid PRIMARY KEY,
    user_id bigint NOT NULL,
    order_id uuid,
    code text NOT NULL,
    message text NOT NULL
);
