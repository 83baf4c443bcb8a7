-- What each min_confidence gives: the share of rows answered, the answers' mean depth, and the
-- share of them that lie on the true path. An answer is filed if the best candidate is that sure.
WITH options AS (
    SELECT text_id, node_id, depth, confidence
    FROM _hierdb.likely_lineage('work_ranked', NULL)
    WHERE $backs_off
    UNION ALL
    SELECT text_id, category_id, depth, confidence
    FROM work_ranked
    JOIN _hierdb.categories USING (category_id)
    WHERE rank = 1 AND NOT $backs_off
),
cuts AS (
    SELECT unnest([0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95])::DOUBLE AS min_confidence
),
answers AS (
    SELECT min_confidence, text_id, arg_max(node_id, depth) AS category_id
    FROM options
    JOIN cuts ON confidence >= min_confidence
    GROUP BY min_confidence, text_id
),
judged AS (
    SELECT
        min_confidence, depth,
        best.confidence >= min_confidence AS is_filed,
        string_split(key, chr(31))[:depth] = names AS on_path,
        string_split(key, chr(31)) = names AS is_exact
    FROM answers
    JOIN _hierdb.categories USING (category_id)
    JOIN (SELECT text_id, confidence FROM work_ranked WHERE rank = 1) AS best USING (text_id)
    JOIN work_truth USING (text_id)
)
SELECT
    min_confidence,
    count(depth) / (SELECT count(*) FROM work_truth) AS answered,
    avg(depth) AS mean_depth,
    avg(on_path::INTEGER) AS precision,
    count(*) FILTER (is_filed) / (SELECT count(*) FROM work_truth) AS filed,
    avg(is_exact::INTEGER) FILTER (is_filed) AS filed_precision,
    count(*) FILTER (NOT is_filed) / (SELECT count(*) FROM work_truth) AS broader,
    avg(on_path::INTEGER) FILTER (NOT is_filed) AS broader_precision
FROM cuts
LEFT JOIN judged USING (min_confidence)
GROUP BY min_confidence
ORDER BY min_confidence;
