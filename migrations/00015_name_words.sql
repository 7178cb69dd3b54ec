-- +goose Up

-- For staff, who look for drafts and for what they saved a moment ago, which searchable_words lacks.
-- It stems nothing, so it adds little to an import.
CREATE FUNCTION name_words(name text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000
RETURN strip(to_tsvector('simple', regexp_replace(
    CASE WHEN octet_length(name) = length(name) THEN name ELSE search_fold(name) END,
    '[!-/:-@\[-`{-~]', ' ', 'g')));

CREATE INDEX product_name_words ON products USING gin (name_words(name));
