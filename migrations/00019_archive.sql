-- +goose Up

-- Orders that changed while their partition was being copied to the archive.
CREATE TABLE archive_changes (
    partition_name text NOT NULL,
    order_id uuid NOT NULL
);

-- The argument names the column that holds the order's id.
-- +goose StatementBegin
CREATE FUNCTION note_archive_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO archive_changes VALUES (TG_TABLE_NAME, (coalesce(to_jsonb(NEW), to_jsonb(OLD)) ->> TG_ARGV[0])::uuid);
    RETURN NULL;
END
$$;
-- +goose StatementEnd
