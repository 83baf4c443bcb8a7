-- The test rows whose text the model was built from, and those whose category it lacks.
WITH seen AS (
    SELECT text_id FROM work_texts SEMI JOIN _hierdb.documents USING (text)
)
SELECT
    count(seen.text_id) AS seen_texts,
    count(*) FILTER (category_id IS NULL) AS unknown_categories
FROM work_truth
LEFT JOIN seen USING (text_id);
