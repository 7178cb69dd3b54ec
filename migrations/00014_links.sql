-- +goose Up

-- owner_id is a user or a partner, and null for a guest. cart is a copy of a shared cart's lines.
-- A key is never deleted, so an old link can never come to mean something else.
CREATE TABLE links (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    owner_id bigint,
    temporary boolean NOT NULL,
    disabled boolean NOT NULL DEFAULT false,
    key text COLLATE "C" NOT NULL UNIQUE,
    url text NOT NULL,
    cart jsonb
);
CREATE INDEX ON links (owner_id, id) WHERE owner_id IS NOT NULL;

-- referrer is a host name. It and country are empty where they are not known.
CREATE TABLE link_clicks (
    link_id bigint NOT NULL,
    hour timestamptz NOT NULL,
    clicks bigint NOT NULL,
    referrer text COLLATE "C" NOT NULL,
    country text COLLATE "C" NOT NULL,
    PRIMARY KEY (link_id, hour, referrer, country)
) WITH (fillfactor = 80);

-- The batches that link_clicks has counted, so that one sent again after a lost answer counts once.
CREATE TABLE click_batches (
    id uuid PRIMARY KEY,
    written_at timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE orders ADD link_id bigint;
CREATE INDEX ON orders (link_id) WHERE link_id IS NOT NULL;
