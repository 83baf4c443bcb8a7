-- Add a batch of an engine's answers to work_ranked.
INSERT INTO work_ranked
SELECT text_id, rank, category_id, confidence
FROM work_answers
JOIN (SELECT path AS category, min(category_id) AS category_id FROM _hierdb.categories GROUP BY path)
    USING (category);
