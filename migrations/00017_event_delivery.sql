-- +goose Up

-- The W3C traceparent of the operation that wrote the event, if that was traced.
ALTER TABLE outbox ADD COLUMN trace text;

-- Batches of events that a consumer has handled ahead of its position, which is how they come from Kafka.
CREATE TABLE outbox_handled (
    consumer text NOT NULL,
    first_tx bigint NOT NULL,
    last_tx bigint NOT NULL,
    ids bigint[] NOT NULL
);
CREATE INDEX ON outbox_handled (consumer, last_tx);

-- Events that a consumer could not handle. They outlast the outbox's trimming.
CREATE TABLE outbox_parked (
    consumer text NOT NULL,
    id bigint NOT NULL,
    topic text NOT NULL,
    subject text NOT NULL,
    version bigint NOT NULL,
    created_at timestamptz NOT NULL,
    reason text NOT NULL,
    PRIMARY KEY (consumer, id)
);
