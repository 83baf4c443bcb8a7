-- What each min_confidence gives a text when every category that likely is an answer.
WITH categories AS (
    SELECT DISTINCT text_id, key, category_id FROM work_labelled
),
per_text AS (
    SELECT
        min_confidence, any_value(size) AS size,
        count(*) FILTER (confidence >= min_confidence) AS given,
        count(key) FILTER (confidence >= min_confidence) AS hits
    FROM (SELECT text_id, count(*) AS size FROM categories GROUP BY text_id)
    LEFT JOIN work_ranked USING (text_id)
    LEFT JOIN categories USING (text_id, category_id)
    CROSS JOIN (SELECT unnest([0.1, 0.2, 0.3, 0.5, 0.7, 0.9])::DOUBLE AS min_confidence)
    GROUP BY min_confidence, text_id
)
SELECT
    min_confidence,
    avg(given) AS answers,
    sum(hits) / nullif(sum(given), 0) AS precision,
    avg(hits / size) AS recall,
    avg(2 * hits / (given + size)) AS f1
FROM per_text
GROUP BY min_confidence
ORDER BY min_confidence;
