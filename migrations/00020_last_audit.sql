-- +goose Up

-- For the metrics, which come from other processes than the audit's.
CREATE TABLE last_audit (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    violations integer NOT NULL,
    ended_at timestamptz NOT NULL
);
