-- Float sums differ in their last digits with the number of threads, so scores are rounded before
-- they are ranked, and ties go to the lower category_id. One BIGINT holds both, which lets
-- max(key, k) pick the best k without sorting. It has room for scores up to 500.
CREATE OR REPLACE MACRO _hierdb.rank_key(score, id) AS (score * 1e9)::BIGINT * 16777216 + (16777215 - id);
CREATE OR REPLACE MACRO _hierdb.ranked_id(key) AS (16777215 - (key & 16777215))::INTEGER;
CREATE OR REPLACE MACRO _hierdb.ranked_score(key) AS (key >> 24) / 1e9;

-- scored(text_id, category_id, score) -> the same, with each score's share among the candidates.
CREATE OR REPLACE MACRO _hierdb.shares(scored) AS TABLE
SELECT text_id, category_id, score / sum(score) OVER (PARTITION BY text_id) AS confidence
FROM query_table(scored)
WHERE score > 0;

-- The same for scores that are logarithms.
CREATE OR REPLACE MACRO _hierdb.log_shares(scored) AS TABLE
WITH _exponentials AS (
    SELECT text_id, category_id, exp(score - max(score) OVER (PARTITION BY text_id)) AS score
    FROM query_table(scored)
)
FROM _hierdb.shares('_exponentials');

-- The same rows, for the side of a join that is looked up. The planner cannot foresee how many
-- candidates a text has, and would often hash those; it takes an unnested list for one row.
CREATE OR REPLACE MACRO _hierdb.lookup(entries) AS TABLE
SELECT unnest(list(entry), max_depth := 2) FROM query_table(entries) AS entry;
