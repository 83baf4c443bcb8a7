-- Jun et al.'s classifier on entities and words:
--
--     score(d,c) = tau * cosine on entities + (1 - tau) * cosine on words
--
-- The paper gives only the two weights. Here a text's entity vector counts its longest phrase
-- matches, a category's holds its link weights, and the cosine on words is that of `centroid`.

-- -> (text_id, entity_id, n)
CREATE OR REPLACE MACRO _hierdb.text_entities(texts) AS TABLE
SELECT text_id, phrase_id AS entity_id, n
FROM _hierdb.longest_matches(texts, '_hierdb.entity_phrases', '_hierdb.entity_starts');

-- -> (text_id, category_id, entity_id, part): a pair's parts sum to its cosine on entities.
CREATE OR REPLACE MACRO _hierdb.entity_cosine_parts(texts, under) AS TABLE
WITH _unit_entities AS (
    SELECT text_id, entity_id, n / sqrt(sum(n * n) OVER (PARTITION BY text_id)) AS x
    FROM _hierdb.text_entities(texts)
)
SELECT text_id, category_id, entity_id, x * weight / norm AS part
FROM _unit_entities
JOIN _hierdb.entity_links USING (entity_id)
JOIN _hierdb.entity_norms USING (category_id)
WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under));

-- -> (text_id, category_id, value): the cosine on entities of a text's best few categories, which
-- the default method takes as one more signal.
CREATE OR REPLACE MACRO _hierdb.entity_signal(texts, under) AS TABLE
WITH _entity_parts AS (FROM _hierdb.entity_cosine_parts(texts, under))
SELECT text_id, category_id, score AS value FROM _hierdb.best_totals('_entity_parts', 10);

CREATE OR REPLACE MACRO _hierdb.probase_scores(texts, under, candidates, parent_share, tau) AS TABLE
WITH _parts AS (
    SELECT text_id, category_id, tau * part AS part FROM _hierdb.entity_cosine_parts(texts, under)
    UNION ALL
    SELECT text_id, category_id, (1 - tau) * part
    FROM _hierdb.word_cosine_parts(texts, under, parent_share)
),
_hits AS (FROM _hierdb.best_totals('_parts', candidates))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.probase_parts(texts, under, candidates, parent_share, tau) AS TABLE
SELECT text_id, category_id, name AS word, 'entities' AS source, tau * part AS part
FROM _hierdb.entity_cosine_parts(texts, under)
JOIN _hierdb.entities USING (entity_id)
UNION ALL
SELECT text_id, category_id, word, source, (1 - tau) * part
FROM _hierdb.centroid_parts(texts, under, candidates, parent_share);
