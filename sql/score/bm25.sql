-- BM25 in Lucene's form, with each category's documents as one large document:
--
--     bm25(d,c) = sum over w in d of  n(w,d) * idf(w) * n(w,c) / (n(w,c) + k1*(1 - b + b*|c|/mean|c|))
--     idf(w)    = ln(1 + (N - df(w) + 0.5) / (df(w) + 0.5))
--
-- Scores here are divided by |d|, which changes neither their order nor their shares.

-- The weight of each term of query_terms in each category that holds it.
CREATE OR REPLACE MACRO _hierdb.bm25_weights(query_terms, under, k1, b) AS TABLE
WITH _collection AS (
    SELECT count(*) AS size, avg(length) AS mean_length FROM _hierdb.category_sizes
),
_idfs AS (
    SELECT DISTINCT term, ln(1 + (size - categories + 0.5) / (categories + 0.5)) AS idf
    FROM query_table(query_terms), _collection
),
_saturations AS (
    SELECT category_id, k1 * (1 - b + b * length / mean_length) AS saturation
    FROM _hierdb.category_sizes, _collection
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
)
SELECT term, category_id, idf * n / (n + saturation) AS weight
FROM _hierdb.term_counts
JOIN _idfs USING (term)
JOIN _saturations USING (category_id);

-- The best `candidates` categories of each text: (text_id, category_id, score).
CREATE OR REPLACE MACRO _hierdb.bm25_search(query_terms, under, candidates, k1, b) AS TABLE
WITH _bm25_weights AS (FROM _hierdb.bm25_weights(query_terms, under, k1, b))
FROM _hierdb.best_sums(query_terms, '_bm25_weights', candidates);

CREATE OR REPLACE MACRO _hierdb.bm25_scores(texts, under, candidates, k1, b) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_hits AS (FROM _hierdb.bm25_search('_terms', under, candidates, k1, b))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.bm25_parts(texts, under, candidates, k1, b) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts))
SELECT text_id, category_id, word, 'examples' AS source, n * weight AS part
FROM _terms
JOIN _hierdb.bm25_weights('_terms', under, k1, b) USING (term);
