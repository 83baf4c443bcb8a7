-- The first stage of deep classification: the best `candidates` hits of one of three searches.
--
--     categories   by cosine
--     documents    by cosine; their categories become the candidates
--     bm25         categories, by BM25
--
-- -> (text_id, category_id). The planner drops the weights that were not asked for.
CREATE OR REPLACE MACRO _hierdb.deep_search(query_terms, under, search, candidates, k1, b) AS TABLE
WITH _documents AS MATERIALIZED (
    FROM _hierdb.document_vectors
    SEMI JOIN query_table(query_terms) USING (term)
    WHERE search = 'documents' AND (under IS NULL OR category_id IN (FROM _hierdb.branch(under)))
),
_weights AS (
    FROM _hierdb.cosine_weights(query_terms, under) WHERE search = 'categories'
    UNION ALL
    SELECT term, document_id, weight FROM _documents
    UNION ALL
    FROM _hierdb.bm25_weights(query_terms, under, k1, b) WHERE search = 'bm25'
)
SELECT DISTINCT text_id, coalesce(category_id, hit_id) AS category_id
FROM _hierdb.best_sums(query_terms, '_weights', candidates) AS _found (text_id, hit_id)
LEFT JOIN (SELECT DISTINCT document_id AS hit_id, category_id FROM _documents) USING (hit_id);
