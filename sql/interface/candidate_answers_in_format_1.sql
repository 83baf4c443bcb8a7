-- candidate_answers.sql, by the macros that a model of format 1 holds.
SELECT text_id AS id, coalesce(rank, 1) AS rank, path AS category, confidence, code
FROM work_inbox
LEFT JOIN _hierdb.answers('work_candidates', $k, $min_confidence::DOUBLE, $under::VARCHAR)
    USING (text_id)
LEFT JOIN _hierdb.categories USING (category_id)
ORDER BY id, rank;
