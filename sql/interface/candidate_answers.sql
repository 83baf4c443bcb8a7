-- The rows of classify_table, for candidates that Python scored:
-- work_inbox(text_id) and work_candidates(text_id, category_id, confidence).
SELECT text_id AS id, coalesce(rank, 1) AS rank, path AS category, confidence, code
FROM work_inbox
LEFT JOIN _hierdb.answers('work_candidates', $k, $min_confidence::DOUBLE, $under::VARCHAR)
    USING (text_id)
LEFT JOIN _hierdb.categories USING (category_id)
ORDER BY id, rank;
