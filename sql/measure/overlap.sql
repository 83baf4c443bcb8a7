-- The test rows whose text the model was built from, and those whose category it lacks.
SELECT
    count(seen.text_id) AS seen_texts,
    count(*) FILTER (category_id IS NULL) AS unknown_categories
FROM work_truth
LEFT JOIN work_seen AS seen USING (text_id);
