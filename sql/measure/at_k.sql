-- Precision and recall among the best k, for each distinct text against all of its categories.
WITH answers AS (
    SELECT DISTINCT text_id, key, category_id FROM work_truth
),
per_text AS (
    SELECT k, count(*) AS answers, count(*) FILTER (rank <= k) AS hits
    FROM answers
    LEFT JOIN work_ranked USING (text_id, category_id)
    CROSS JOIN (VALUES (1), (3), (5)) AS cuts (k)
    GROUP BY k, text_id
)
SELECT k, avg(hits / k) AS precision, avg(hits / answers) AS recall
FROM per_text
GROUP BY k
ORDER BY k;
