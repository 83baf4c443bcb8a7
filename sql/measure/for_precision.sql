-- For some precisions, the least min_confidence, in hundredths, that filed at least $few rows and
-- had that share of them exactly right.
WITH best AS (
    SELECT confidence, coalesce(best.category_id = truth.category_id, false) AS is_exact
    FROM work_truth AS truth
    JOIN (FROM work_ranked WHERE rank = 1) AS best USING (text_id)
),
cuts AS (
    SELECT
        hundredths / 100 AS min_confidence,
        count(*) / (SELECT count(*) FROM work_truth) AS filed,
        avg(is_exact::INTEGER) AS filed_precision
    FROM range(100) AS _ (hundredths)
    JOIN best ON confidence >= hundredths / 100
    GROUP BY hundredths
    HAVING count(*) >= $few
)
SELECT
    wanted,
    min(min_confidence) AS min_confidence,
    arg_min(filed, min_confidence) AS filed,
    arg_min(filed_precision, min_confidence) AS filed_precision
FROM (SELECT unnest([0.7, 0.8, 0.9, 0.95, 0.99])::DOUBLE AS wanted)
LEFT JOIN cuts ON filed_precision >= wanted
GROUP BY wanted
ORDER BY wanted;
