-- Merged centroids. With v' a centroid merged with its descendants':
--
--     score(d,c) = cosine(tf-idf of d,  v'(c) + parent_share * v'(parent of c))
--
-- The parent's share is added while scoring. Stored, it would copy a whole branch's vocabulary
-- into each of the branch's children.

-- -> (text_id, length, norm): |d|, and the Euclidean length of the text's tf-idf vector.
CREATE OR REPLACE MACRO _hierdb.tfidf_norms(query_terms) AS TABLE
SELECT text_id, any_value(round(n / p_text)) AS length, sqrt(sum((n * idf) ^ 2)) AS norm
FROM query_table(query_terms)
JOIN _hierdb.centroid_terms USING (term)
GROUP BY text_id;

-- -> (term, category_id, source, weight): idf(w) times w's entry in the category's unit vector, in
-- two parts: its own, and its parent's.
CREATE OR REPLACE MACRO _hierdb.centroid_weights(query_terms, under, parent_share) AS TABLE
WITH _lengths AS (
    SELECT
        category_id, parent_id,
        sqrt(own_square + 2 * parent_share * with_parent + parent_share ^ 2 * parent_square) AS length
    FROM _hierdb.centroid_products
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
),
_factors AS (
    SELECT category_id, category_id AS node_id, 'examples' AS source, 1 / length AS factor
    FROM _lengths
    WHERE length > 0
    UNION ALL
    SELECT category_id, parent_id, 'ancestors', parent_share / length
    FROM _lengths
    WHERE length > 0 AND parent_share > 0
)
SELECT term, category_id, source, idf * weight * factor AS weight
FROM _hierdb.centroids
JOIN (FROM _hierdb.centroid_terms SEMI JOIN query_table(query_terms) USING (term)) USING (term)
JOIN _factors USING (node_id);

-- The same with the two parts added up.
CREATE OR REPLACE MACRO _hierdb.centroid_postings(query_terms, under, parent_share) AS TABLE
SELECT term, category_id, sum(weight) AS weight
FROM _hierdb.centroid_weights(query_terms, under, parent_share)
GROUP BY term, category_id;

-- The search divides by the text's length in place of its norm, which keeps the shares.
CREATE OR REPLACE MACRO _hierdb.centroid_scores(texts, under, candidates, parent_share) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_weights AS (FROM _hierdb.centroid_postings('_terms', under, parent_share)),
_hits AS (FROM _hierdb.best_sums('_terms', '_weights', candidates))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.centroid_parts(texts, under, candidates, parent_share) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts))
SELECT text_id, category_id, word, source, n * weight / norm AS part
FROM _terms
JOIN _hierdb.tfidf_norms('_terms') USING (text_id)
JOIN _hierdb.centroid_weights('_terms', under, parent_share) USING (term);
