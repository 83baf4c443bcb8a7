-- The first stage of deep classification: a few candidates for each text.

-- The categories of the `candidates` training documents with the best cosine.
CREATE OR REPLACE MACRO _hierdb.document_search(query_terms, under, candidates) AS TABLE
WITH _postings AS (
    FROM _hierdb.document_vectors
    SEMI JOIN query_table(query_terms) USING (term)
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
),
_products AS (
    SELECT text_id, document_id AS hit_id, _text.weight * _postings.weight AS part
    FROM _hierdb.unit_counts(query_terms) AS _text
    JOIN _postings USING (term)
)
SELECT DISTINCT text_id, category_id
FROM _hierdb.nearest('_products', candidates)
JOIN (SELECT DISTINCT document_id AS hit_id, category_id FROM _postings) USING (hit_id);

-- (text_id, category_id). The planner drops the searches that were not asked for.
CREATE OR REPLACE MACRO _hierdb.deep_search(query_terms, under, search, candidates, k1, b) AS TABLE
SELECT text_id, category_id FROM _hierdb.cosine_search(query_terms, under, candidates)
WHERE search = 'categories'
UNION ALL
SELECT text_id, category_id FROM _hierdb.document_search(query_terms, under, candidates)
WHERE search = 'documents'
UNION ALL
SELECT text_id, category_id FROM _hierdb.bm25_search(query_terms, under, candidates, k1, b)
WHERE search = 'bm25';
