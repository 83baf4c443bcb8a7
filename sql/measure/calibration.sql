-- The answered rows in ten bins of confidence, each with the share that was exactly right.
SELECT
    count(*) AS texts,
    avg(confidence) AS confidence,
    avg(if(best.category_id = truth.category_id, 1, 0)) AS exact
FROM work_truth AS truth
JOIN (FROM work_ranked WHERE rank = 1) AS best USING (text_id)
GROUP BY least(floor(best.confidence * 10), 9)
ORDER BY confidence;
