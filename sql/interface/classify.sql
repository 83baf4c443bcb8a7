-- The body of classify(query, k, min_confidence, under, precision), and of classify_METHOD.
-- method_scores stands for the method's own macro.
WITH _text AS MATERIALIZED (
    SELECT 0 AS text_id, _given AS text
    FROM (SELECT CAST(query AS VARCHAR) AS _given)
    WHERE _hierdb.check_call($model_id, k, min_confidence, under)
        AND _hierdb.check_precision("precision", min_confidence, under, $as_calibrated)
),
_scored AS (
    SELECT * FROM method_scores('_text', under)
),
_answers AS (
    FROM _text
    LEFT JOIN _hierdb.answers('_scored', k, min_confidence, "precision", under, $backs_off) USING (text_id)
)
SELECT $shown_columns FROM _hierdb.with_paths('_answers') ORDER BY rank
