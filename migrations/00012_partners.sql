-- +goose Up

-- A partner has a row in users, so that the logs can name it. That row is marked erased, which keeps
-- it out of every list and sign-in.
CREATE TABLE partners (
    id bigint PRIMARY KEY REFERENCES users,
    name text NOT NULL UNIQUE,
    scopes text[] NOT NULL,
    quota integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE api_keys (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    partner_id bigint NOT NULL REFERENCES partners ON DELETE CASCADE,
    hash bytea NOT NULL UNIQUE,
    ending text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz
);
CREATE INDEX ON api_keys (partner_id);

-- owner is a partner, or 0 for the shop's own apps. Only uses and last_used_at ever change.
CREATE TABLE operations (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    owner bigint NOT NULL,
    document_id text NOT NULL,
    name text NOT NULL,
    document text NOT NULL,
    cost integer NOT NULL,
    uses bigint NOT NULL DEFAULT 0,
    last_used_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (owner, document_id)
);

-- Every change to the three tables above raises it first, so changes take turns and servers notice them.
CREATE TABLE partner_revision (revision bigint NOT NULL);
INSERT INTO partner_revision VALUES (1);

-- One row for each Idempotency-Key. The response is sealed with the request's own key and input, which are
-- not stored. It is null until the mutation has ended, and empty if it was too large to keep.
CREATE TABLE replays (
    key_hash bytea PRIMARY KEY,
    input_hash bytea NOT NULL,
    response bytea,
    started_at timestamptz NOT NULL
);
CREATE INDEX ON replays (started_at);

-- rests_until is set while the endpoint seems to be down.
CREATE TABLE webhooks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    partner_id bigint NOT NULL REFERENCES partners ON DELETE CASCADE,
    url text NOT NULL,
    topics text[] NOT NULL,
    paused boolean NOT NULL DEFAULT false,
    secret text NOT NULL,
    old_secret text,
    old_secret_until timestamptz,
    rests_until timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON webhooks (partner_id);

-- No foreign key, so that deleting a busy endpoint is quick: its deliveries go when they are old.
-- Ids are UUIDv7. tries counts since the last replay, and due_at is null unless the status is PENDING.
-- A server that is about to post a delivery moves its due_at ahead, as a lease.
CREATE TABLE deliveries (
    webhook_id bigint NOT NULL,
    id uuid NOT NULL,
    topic text NOT NULL,
    body text NOT NULL,
    status text NOT NULL DEFAULT 'PENDING',
    tries integer NOT NULL DEFAULT 0,
    attempts jsonb NOT NULL DEFAULT '[]',
    due_at timestamptz,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (webhook_id, id)
);
CREATE INDEX ON deliveries (webhook_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ON deliveries (webhook_id, status, id) WHERE status <> 'DELIVERED';
CREATE INDEX ON deliveries (created_at);
