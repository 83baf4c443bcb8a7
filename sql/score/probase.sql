-- Jun et al.'s classifier on entities and words:
--
--     score(d,c) = tau * cosine on entities + (1 - tau) * cosine on words
--
-- The paper gives only the two weights. Here a text's entity vector counts its longest phrase
-- matches, a category's holds its link weights, and the cosine on words is that of `centroid`.

-- -> (text_id, entity_id, x): each text's entity vector, scaled to length 1.
CREATE OR REPLACE MACRO _hierdb.unit_entities(texts) AS TABLE
SELECT text_id, entity_id, n / sqrt(sum(n * n) OVER (PARTITION BY text_id)) AS x
FROM _hierdb.text_entities(texts);

-- -> (entity_id, category_id, weight): the categories' unit vectors, for the entities of `found`.
CREATE OR REPLACE MACRO _hierdb.entity_weights(found, under) AS TABLE
SELECT entity_id, category_id, weight / norm AS weight
FROM _hierdb.entity_links
SEMI JOIN query_table(found) USING (entity_id)
JOIN _hierdb.entity_norms USING (category_id)
WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under));

-- One search serves both cosines: an entity is one more term, spelled #ID, at the words' scale.
CREATE OR REPLACE MACRO _hierdb.probase_scores(texts, under, candidates, parent_share, tau) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_found_entities AS MATERIALIZED (FROM _hierdb.unit_entities(texts)),
_query AS (
    SELECT text_id, term, n, p_text, categories
    FROM _terms
    SEMI JOIN _hierdb.centroid_terms USING (term)
    UNION ALL
    SELECT text_id, '#' || entity_id, x * coalesce(norm, 1) AS n, n / coalesce(length, 1), 0
    FROM _found_entities
    LEFT JOIN _hierdb.tfidf_norms('_terms') USING (text_id)
),
_weights AS (
    SELECT term, category_id, (1 - tau) * weight AS weight
    FROM _hierdb.centroid_postings('_terms', under, parent_share)
    UNION ALL
    SELECT '#' || entity_id, category_id, tau * weight
    FROM _hierdb.entity_weights('_found_entities', under)
),
_hits AS (FROM _hierdb.best_sums('_query', '_weights', candidates))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.probase_parts(texts, under, candidates, parent_share, tau) AS TABLE
WITH _found_entities AS MATERIALIZED (FROM _hierdb.unit_entities(texts))
SELECT text_id, category_id, name AS word, 'entities' AS source, tau * x * weight AS part
FROM _found_entities
JOIN _hierdb.entity_weights('_found_entities', under) USING (entity_id)
JOIN _hierdb.entities USING (entity_id)
UNION ALL
SELECT text_id, category_id, word, source, (1 - tau) * part
FROM _hierdb.centroid_parts(texts, under, candidates, parent_share);
