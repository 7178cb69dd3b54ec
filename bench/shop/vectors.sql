-- Gives each product the vector of a model's product with the same noun, moved a little at random.
-- model_vectors (noun, embedding) holds the real ones. The index is made afterwards, and with less care
-- than the shop takes, which is quicker.
CREATE TEMP TABLE numbered AS
SELECT noun, embedding, row_number() OVER (PARTITION BY noun) - 1 AS n FROM model_vectors;

CREATE TEMP TABLE noise AS
SELECT n, (SELECT array_agg(random_normal(0, 0.015)) FROM generate_series(n + 1, n + dimensions))::halfvec AS shift
FROM generate_series(0, 9972) n, vector_state;

CREATE TEMP TABLE nouns AS SELECT noun, count(*) AS models FROM numbered GROUP BY noun;
ANALYZE numbered, noise, nouns;

DROP INDEX IF EXISTS nearest_products;
TRUNCATE product_vectors, vector_queue;
INSERT INTO product_vectors (product_id, text_hash, embedding)
SELECT p.id, '', l2_normalize(numbered.embedding + noise.shift)
FROM products p
JOIN nouns ON nouns.noun = split_part(p.name, ' ', -1)
JOIN numbered ON numbered.noun = nouns.noun AND numbered.n = abs(hashint8(p.id)::bigint) % nouns.models
JOIN noise ON noise.n = p.id % 9973;

-- The seed's events would have the model embed every product after all.
INSERT INTO outbox_positions SELECT 'vectors', tx, id FROM outbox ORDER BY tx DESC, id DESC LIMIT 1 ON CONFLICT DO NOTHING;

SET maintenance_work_mem = '3GB';
CREATE INDEX nearest_products ON product_vectors USING hnsw (embedding halfvec_ip_ops) WITH (ef_construction = 32);
ANALYZE product_vectors;
