-- The body of classify(query, k, min_confidence, under), and of classify_METHOD.
-- method_scores stands for the method's own macro.
WITH _text AS MATERIALIZED (
    SELECT 0 AS text_id, _given AS text
    FROM (SELECT CAST(query AS VARCHAR) AS _given)
    WHERE _hierdb.check_call(:model_id, k, min_confidence, under)
),
_scored AS (
    SELECT * FROM method_scores('_text', under)
)
SELECT coalesce(rank, 1) AS rank, path AS category, confidence, code
FROM _text
LEFT JOIN (
    SELECT text_id, rank, path, confidence, code
    FROM _hierdb.answers('_scored', k, min_confidence, under)
    JOIN _hierdb.categories USING (category_id)
) USING (text_id)
ORDER BY rank
