-- +goose Up

-- In each currency, value is drawn from ISSUED, held as CREDIT or on a GIFT_CARD, and ends in SPENT.
-- ISSUED is the other side of all the rest, so it alone is negative.
CREATE TABLE ledger_accounts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('ISSUED', 'CREDIT', 'GIFT_CARD', 'SPENT')),
    currency text NOT NULL,
    user_id bigint,
    code_hash bytea UNIQUE,
    code_ending text,
    issue_key text UNIQUE,
    expires_at timestamptz,
    balance bigint NOT NULL DEFAULT 0,
    CONSTRAINT never_overdrawn CHECK (balance >= 0 OR kind = 'ISSUED'),
    UNIQUE (user_id, currency)
) WITH (fillfactor = 70);
CREATE UNIQUE INDEX ON ledger_accounts (currency, kind) WHERE kind IN ('ISSUED', 'SPENT');
CREATE INDEX ON ledger_accounts (id) WHERE kind = 'GIFT_CARD';

-- Each transfer has two entries, which sum to zero.
CREATE TABLE ledger_entries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    transfer_id uuid NOT NULL,
    account_id bigint NOT NULL REFERENCES ledger_accounts,
    kind text NOT NULL CHECK (kind IN ('GRANT', 'REVOKE', 'SPEND', 'RETURN')),
    amount bigint NOT NULL CHECK (amount <> 0),
    balance_before bigint NOT NULL,
    balance_after bigint NOT NULL CHECK (balance_after = balance_before + amount),
    order_id uuid,
    reason text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON ledger_entries (account_id, id);
CREATE INDEX ON ledger_entries (order_id) WHERE order_id IS NOT NULL;

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_entries
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
