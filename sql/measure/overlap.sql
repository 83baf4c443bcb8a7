-- The test rows whose text the model was built from, and those whose category it lacks.
SELECT
    (SELECT count(*) FROM work_truth SEMI JOIN work_seen USING (text_id)) AS seen_texts,
    count(*) AS labels,
    count(*) FILTER (category_id IS NULL) AS unknown_categories
FROM work_labelled;
