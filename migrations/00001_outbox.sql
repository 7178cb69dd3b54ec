-- +goose Up

-- Ids are handed out before commit, so paging by id would skip rows that commit late.
-- Readers page by (tx, id) and stop below the oldest transaction that is still running.
CREATE TABLE outbox (
    tx bigint NOT NULL DEFAULT pg_current_xact_id()::text::bigint,
    id bigint GENERATED ALWAYS AS IDENTITY,
    topic text NOT NULL,
    subject text NOT NULL,
    version bigint NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tx, id)
);

CREATE TABLE outbox_positions (
    consumer text PRIMARY KEY,
    tx bigint NOT NULL DEFAULT 0,
    id bigint NOT NULL DEFAULT 0
);
