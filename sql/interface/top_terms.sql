-- The body of top_terms(under, k): the terms that most set a branch's documents apart.
--
--     weight(w) = P(w|branch) * ln(P(w|branch) / P(w|COL))
WITH _counts AS (
    SELECT term, sum(n) AS in_branch, sum(n) / sum(sum(n)) OVER () AS p_branch
    FROM _hierdb.term_counts
    SEMI JOIN _hierdb.branch(under) USING (category_id)
    GROUP BY term
),
_weights AS (
    SELECT term, in_branch, round(p_branch * ln(p_branch / p_collection), 6) + 0 AS weight
    FROM _counts
    JOIN _hierdb.terms USING (term)
    QUALIFY row_number() OVER (ORDER BY weight DESC, term) <= k
),
_commonest_words AS (
    SELECT term, first(word ORDER BY n DESC, word) AS word
    FROM _hierdb.words
    SEMI JOIN _weights USING (term)
    GROUP BY term
)
SELECT
    CAST(row_number() OVER (ORDER BY weight DESC, term) AS INTEGER) AS rank,
    word,
    term,
    CAST(in_branch AS BIGINT) AS occurrences,
    weight
FROM _weights
JOIN _commonest_words USING (term)
-- This adds no row. As a filter above, the check would not run for an unknown category.
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL WHERE NOT _hierdb.check_call($model_id, k, NULL, under)
ORDER BY rank
