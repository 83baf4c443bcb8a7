-- Search by the cosine of term-frequency vectors, with a category's documents as one large document:
--
--     cosine(d,c) = sum over w of n(w,d) * n(w,c) / (||d|| * ||c||)

-- query_terms with the weight n(w,d) / ||d||.
CREATE OR REPLACE MACRO _hierdb.unit_counts(query_terms) AS TABLE
SELECT text_id, term, word, n / sqrt(sum(n * n) OVER (PARTITION BY text_id)) AS weight
FROM query_table(query_terms);

-- products(text_id, hit_id, part) -> the `size` hits of each text whose parts sum highest.
CREATE OR REPLACE MACRO _hierdb.nearest(products, size) AS TABLE
WITH _sums AS (
    SELECT text_id, hit_id, sum(part) AS score FROM query_table(products) GROUP BY text_id, hit_id
),
_best AS (
    SELECT text_id, unnest(max(_hierdb.rank_key(score, hit_id), size)) AS key
    FROM _sums
    GROUP BY text_id
)
SELECT text_id, _hierdb.ranked_id(key) AS hit_id, _hierdb.ranked_score(key) AS score FROM _best;

CREATE OR REPLACE MACRO _hierdb.cosine_products(query_terms, under) AS TABLE
WITH _postings AS (
    SELECT term, category_id, n / norm AS weight
    FROM _hierdb.term_counts
    SEMI JOIN query_table(query_terms) USING (term)
    JOIN _hierdb.count_norms USING (category_id)
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
)
SELECT text_id, category_id AS hit_id, word, _text.weight * _postings.weight AS part
FROM _hierdb.unit_counts(query_terms) AS _text
JOIN _postings USING (term);

-- The best `candidates` categories of each text: (text_id, category_id, score).
CREATE OR REPLACE MACRO _hierdb.cosine_search(query_terms, under, candidates) AS TABLE
WITH _products AS (FROM _hierdb.cosine_products(query_terms, under))
SELECT text_id, hit_id AS category_id, score FROM _hierdb.nearest('_products', candidates);

CREATE OR REPLACE MACRO _hierdb.cosine_scores(texts, under, candidates) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_hits AS (FROM _hierdb.cosine_search('_terms', under, candidates))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.cosine_parts(texts, under, candidates) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts))
SELECT text_id, hit_id AS category_id, word, 'examples' AS source, part
FROM _hierdb.cosine_products('_terms', under);
