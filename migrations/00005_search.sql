-- +goose Up

-- Versions of search documents. Each is taken before the state that it stamps is read.
CREATE SEQUENCE search_versions;

-- ranked is what searches sort by. It follows units at a pace that the index can bear.
CREATE TABLE product_sales (
    product_id bigint PRIMARY KEY,
    units bigint NOT NULL,
    ranked bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON product_sales (product_id) WHERE units <> ranked;

-- The rest lets Postgres search the catalog's own tables, so that it needs no copy to be current.

-- The built-in English dictionary drops words such as "down" and "off".
CREATE TEXT SEARCH DICTIONARY search_stems (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION search_english (COPY = simple);
ALTER TEXT SEARCH CONFIGURATION search_english ALTER MAPPING FOR asciiword, word WITH search_stems;

-- From the inside out: drops symbols, drops accents, spells out the letters that do not decompose,
-- and makes a word of each Chinese, Japanese or Korean character.
CREATE FUNCTION search_fold(content text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(
    replace(replace(replace(replace(
        translate(
            normalize(
                regexp_replace(
                    normalize(
                        regexp_replace(lower(content), '[\u00a0-\u00bf\u00d7\u2000-\u2bff\u3000-\u3003\u3008-\u303f]', ' ', 'g'),
                        NFKD),
                    '[\u0300-\u036f]', '', 'g'),
                NFC),
            'łđðøħı', 'lddohi'),
        'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th'),
    '[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff]', ' \& ', 'g');

-- The cut keeps far below the size at which a tsvector, and with it the edit, would be refused.
CREATE FUNCTION search_words(content text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000
RETURN strip(to_tsvector('search_english', regexp_replace(
    CASE WHEN octet_length(content) = length(content) THEN left(content, 20000) ELSE search_fold(left(content, 20000)) END,
    '[!-/:-@\[-`{-~]', ' ', 'g')));

CREATE FUNCTION search_values(attributes jsonb) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_to_string(ARRAY(SELECT jsonb_path_query(attributes, '$[*].value') #>> '{}'), ' ');

CREATE FUNCTION product_words(brand text, tags text[], attributes jsonb, description text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10000
RETURN search_words(concat_ws(' ', brand, array_to_string(tags, ' '), search_values(attributes), description));

CREATE FUNCTION variant_words(sku text, options jsonb) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000
RETURN search_words(concat_ws(' ', sku, search_values(options)));

CREATE INDEX category_name_words ON categories USING gin (search_words(name));
CREATE INDEX product_name_words ON products USING gin (search_words(name));
CREATE INDEX product_other_words ON products USING gin (product_words(brand, tags, attributes, description));
CREATE INDEX variant_words ON variants USING gin (variant_words(sku, options));
