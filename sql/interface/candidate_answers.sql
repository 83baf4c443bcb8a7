-- The rows of classify_table, for candidates that Python scored:
-- work_inbox(text_id) and work_candidates(text_id, category_id, confidence).
WITH _answers AS (
    FROM work_inbox
    LEFT JOIN _hierdb.answers('work_candidates', $k, $min_confidence::DOUBLE, NULL, $under::VARCHAR, true)
        USING (text_id)
)
SELECT text_id AS id, * EXCLUDE (text_id) FROM _hierdb.with_paths('_answers') ORDER BY id, rank;
