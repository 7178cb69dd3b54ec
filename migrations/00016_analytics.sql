-- +goose Up

-- Ties an order to a visitor only until it is paid or cancelled.
CREATE TABLE order_visitors (
    order_id uuid PRIMARY KEY,
    visitor_id uuid NOT NULL
);

-- What has been counted of each order: a row for each line, and for each line's share of a refund.
-- Position 0 is the order itself, with its delivery. Rows never change: a failed refund gets negative ones.
-- They are written under one lock, so serials commit in order. An id of 0 means none, and category -1 delivery.
CREATE TABLE analytics_sales (
    serial bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    happened_at timestamptz NOT NULL,
    product_id bigint NOT NULL,
    category_id bigint NOT NULL,
    link_id bigint NOT NULL,
    orders bigint NOT NULL,
    units bigint NOT NULL,
    gross bigint NOT NULL,
    refunds bigint NOT NULL,
    order_id uuid NOT NULL,
    refund_id uuid,
    position integer NOT NULL,
    currency text NOT NULL
);
CREATE INDEX ON analytics_sales (order_id);

-- The sums of analytics_sales for each day. key is the id of what dimension names, and 0 for the whole shop.
CREATE TABLE analytics_days (
    key bigint NOT NULL,
    orders bigint NOT NULL,
    units bigint NOT NULL,
    gross bigint NOT NULL,
    refunds bigint NOT NULL,
    day date NOT NULL,
    dimension text COLLATE "C" NOT NULL,
    currency text COLLATE "C" NOT NULL,
    PRIMARY KEY (dimension, currency, day, key)
) WITH (fillfactor = 90);

-- An event has a day but no time, which would tie a purchase to its order.
-- It gets its serial when it is counted, under one lock, so serials commit in order.
CREATE SEQUENCE analytics_event_serials;
CREATE TABLE analytics_events (
    id uuid PRIMARY KEY,
    visitor_id uuid NOT NULL,
    serial bigint UNIQUE,
    product_id bigint NOT NULL,
    day date NOT NULL,
    results integer NOT NULL,
    kind text NOT NULL,
    query text COLLATE "C" NOT NULL
);
CREATE INDEX ON analytics_events (visitor_id, day);
CREATE INDEX ON analytics_events (day);

CREATE TABLE analytics_funnel (
    day date PRIMARY KEY,
    viewed bigint NOT NULL,
    added_to_cart bigint NOT NULL,
    purchased bigint NOT NULL
);

CREATE TABLE analytics_failed_searches (
    day date NOT NULL,
    query text COLLATE "C" NOT NULL,
    searches bigint NOT NULL,
    PRIMARY KEY (day, query)
);

-- One row. time_zone is that of analytics_days. The orders after unswept_after may be older than the outbox,
-- and so not counted. The copied_ columns are the last serials that ClickHouse has.
CREATE TABLE analytics_progress (
    time_zone text NOT NULL,
    unswept_after uuid,
    copied_sales bigint NOT NULL,
    copied_events bigint NOT NULL
);
INSERT INTO analytics_progress VALUES ('UTC', (SELECT '00000000-0000-0000-0000-000000000000'::uuid FROM orders LIMIT 1), 0, 0);
