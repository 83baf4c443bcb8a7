-- Merged centroids. With v' a centroid merged with its descendants':
--
--     score(d,c) = cosine(tf-idf of d,  v'(c) + parent_share * v'(parent of c))
--
-- The parent's share is added while scoring. Stored, it would copy a whole branch's vocabulary
-- into each of the branch's children.

-- -> (text_id, node_id, word, product): the terms of the unit text vector times v'(node).
CREATE OR REPLACE MACRO _hierdb.centroid_matches(texts) AS TABLE
WITH _unit_texts AS (
    SELECT text_id, term, word, n * idf / sqrt(sum((n * idf) ^ 2) OVER (PARTITION BY text_id)) AS x
    FROM _hierdb.text_terms(texts)
    JOIN _hierdb.centroid_terms USING (term)
)
SELECT text_id, node_id, word, x * weight AS product
FROM _unit_texts
JOIN _hierdb.centroids USING (term);

-- -> (category_id, node_id, source, factor): a category's unit vector is the sum of factor * v'(node).
CREATE OR REPLACE MACRO _hierdb.centroid_factors(under, parent_share) AS TABLE
WITH _lengths AS (
    SELECT
        category_id, parent_id,
        sqrt(own_square + 2 * parent_share * with_parent + parent_share ^ 2 * parent_square) AS length
    FROM _hierdb.centroid_products
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
)
SELECT category_id, category_id AS node_id, 'examples' AS source, 1 / length AS factor
FROM _lengths
WHERE length > 0
UNION ALL
SELECT category_id, parent_id, 'ancestors', parent_share / length
FROM _lengths
WHERE length > 0 AND parent_share > 0;

-- -> (text_id, category_id, part): a pair's parts sum to its cosine on words.
CREATE OR REPLACE MACRO _hierdb.word_cosine_parts(texts, under, parent_share) AS TABLE
WITH _by_node AS (
    SELECT text_id, node_id, sum(product) AS product
    FROM _hierdb.centroid_matches(texts)
    GROUP BY text_id, node_id
)
SELECT text_id, category_id, product * factor AS part
FROM _by_node
JOIN _hierdb.centroid_factors(under, parent_share) USING (node_id);

-- parts(text_id, category_id, part) -> (text_id, category_id, score): each text's best sums.
CREATE OR REPLACE MACRO _hierdb.best_totals(parts, candidates) AS TABLE
WITH _sums AS (
    SELECT text_id, category_id, sum(part) AS score FROM query_table(parts) GROUP BY ALL
),
_best AS (
    SELECT text_id, unnest(max(_hierdb.rank_key(score, category_id), candidates)) AS key
    FROM _sums
    GROUP BY text_id
)
SELECT text_id, _hierdb.ranked_id(key) AS category_id, _hierdb.ranked_score(key) AS score
FROM _best;

CREATE OR REPLACE MACRO _hierdb.centroid_scores(texts, under, candidates, parent_share) AS TABLE
WITH _parts AS (FROM _hierdb.word_cosine_parts(texts, under, parent_share)),
_hits AS (FROM _hierdb.best_totals('_parts', candidates))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.centroid_parts(texts, under, candidates, parent_share) AS TABLE
SELECT text_id, category_id, word, source, product * factor AS part
FROM _hierdb.centroid_matches(texts)
JOIN _hierdb.centroid_factors(under, parent_share) USING (node_id);
