-- Search by the cosine of term-frequency vectors, with a category's documents as one large document:
--
--     cosine(d,c) = sum over w of n(w,d) * n(w,c) / (||d|| * ||c||)
--
-- The search divides by |d| in place of ||d||, which changes neither order nor shares.

-- query_terms with the weight n(w,d) / ||d||.
CREATE OR REPLACE MACRO _hierdb.unit_counts(query_terms) AS TABLE
SELECT text_id, term, word, n / sqrt(sum(n * n) OVER (PARTITION BY text_id)) AS weight
FROM query_table(query_terms);

-- n(w,c) / ||c|| for each term of query_terms in each category that holds it.
CREATE OR REPLACE MACRO _hierdb.cosine_weights(query_terms, under) AS TABLE
SELECT term, category_id, n / norm AS weight
FROM _hierdb.term_counts
SEMI JOIN query_table(query_terms) USING (term)
JOIN _hierdb.count_norms USING (category_id)
WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under));

CREATE OR REPLACE MACRO _hierdb.cosine_scores(texts, under, candidates) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_weights AS (FROM _hierdb.cosine_weights('_terms', under)),
_hits AS (FROM _hierdb.best_sums('_terms', '_weights', candidates))
FROM _hierdb.shares('_hits');

CREATE OR REPLACE MACRO _hierdb.cosine_parts(texts, under, candidates) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts))
SELECT text_id, category_id, word, 'examples' AS source, _text.weight * _category.weight AS part
FROM _hierdb.unit_counts('_terms') AS _text
JOIN _hierdb.cosine_weights('_terms', under) AS _category USING (term);
