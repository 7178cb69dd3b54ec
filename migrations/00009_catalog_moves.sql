-- +goose Up

-- import_key finds a product again when a file that has no slugs is imported twice.
ALTER TABLE products ADD COLUMN translations jsonb NOT NULL DEFAULT '[]', ADD COLUMN import_key text;
CREATE UNIQUE INDEX ON products (import_key) WHERE import_key IS NOT NULL;
ALTER TABLE categories ADD COLUMN translations jsonb NOT NULL DEFAULT '[]';
CREATE INDEX ON variants (lower(sku));

-- What Postgres searches when the cluster cannot. Kept from the outbox, as the cluster's index is,
-- because stemming in an edit's own transaction took more than half of an import's time.
CREATE TABLE searchable_words (
    product_id bigint PRIMARY KEY,
    in_name tsvector NOT NULL,
    anywhere tsvector NOT NULL
);
WITH RECURSIVE paths AS (
    SELECT id, name FROM categories WHERE parent_id IS NULL
    UNION ALL SELECT c.id, paths.name || ' ' || c.name FROM categories c JOIN paths ON c.parent_id = paths.id
)
INSERT INTO searchable_words
SELECT p.id, search_words(p.name), product_words(p.brand, p.tags, p.attributes, concat_ws(' ', p.name, paths.name, (
    SELECT string_agg(concat_ws(' ', sku, search_values(options)), ' ') FROM variants WHERE product_id = p.id
), p.description))
FROM products p LEFT JOIN paths ON paths.id = p.category_id;
CREATE INDEX ON searchable_words USING gin (in_name);
CREATE INDEX ON searchable_words USING gin (anywhere);
DROP INDEX category_name_words, product_name_words, product_other_words, variant_words;
DROP FUNCTION product_words, variant_words, search_values;

-- A deleted variant's stock stays, because orders may still release or return its units.
ALTER TABLE inventory DROP CONSTRAINT inventory_variant_id_fkey;
ALTER TABLE inventory_adjustments DROP CONSTRAINT inventory_adjustments_variant_id_fkey;
ALTER TABLE saved_items DROP CONSTRAINT saved_items_variant_id_fkey;

-- The count that a file last gave. A file that gives it again is no news, whatever has shipped since.
ALTER TABLE inventory ADD COLUMN stated integer;

-- changes holds the new value of each column that the edit changed, and is null for a deletion.
-- Version 0 stands for a variant that did not exist yet.
ALTER TABLE catalog_history
    ADD COLUMN serial bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    ADD COLUMN product_id bigint NOT NULL DEFAULT 0,
    ADD COLUMN changes jsonb DEFAULT '{}',
    ADD COLUMN replaced_by bigint;
UPDATE catalog_history SET product_id = coalesce((data ->> 'product_id')::bigint, id);
CREATE INDEX ON catalog_history (product_id, serial);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION keep_old_version() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    was jsonb := to_jsonb(OLD);
BEGIN
    INSERT INTO catalog_history (entity, id, version, data, product_id, changes, replaced_by)
    SELECT TG_TABLE_NAME, OLD.id, OLD.version, was, coalesce((was ->> 'product_id')::bigint, OLD.id),
           jsonb_object_agg(key, value), NEW.edited_by
    FROM jsonb_each(to_jsonb(NEW)) WHERE value <> was -> key;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

-- The number that a past order had where it was placed.
ALTER TABLE orders ADD COLUMN imported_as text;

-- A file that staff uploaded. It is kept in Postgres until it has been read, so any server may read it.
CREATE TABLE imports (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    status text NOT NULL CHECK (status IN ('UPLOADING', 'QUEUED', 'RUNNING', 'DONE', 'FAILED')),
    request jsonb NOT NULL,
    report jsonb NOT NULL DEFAULT '{}',
    attempts integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE import_chunks (
    import_id bigint NOT NULL REFERENCES imports ON DELETE CASCADE,
    position integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (import_id, position)
);

-- A search for any of the terms also finds the others. With one_way, only a search for the first does.
CREATE TABLE synonyms (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    terms text[] NOT NULL,
    one_way boolean NOT NULL
);
