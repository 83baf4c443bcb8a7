-- The best k answers of each distinct text against all of its categories, as Annif measures them.
--
--     precision = hits / answers given        F1   = 2 * hits / (answers given + categories)
--     recall    = hits / categories           nDCG = sum over the hits of 1 / log2(1 + rank), over its most
WITH categories AS (
    SELECT DISTINCT text_id, key, category_id FROM work_labelled
),
per_text AS (
    SELECT
        k, count(*) AS categories, count(*) FILTER (rank <= k) AS hits,
        least(k, coalesce(any_value(answers), 0)) AS given,
        coalesce(sum(1 / log2(1 + rank)) FILTER (rank <= k), 0) AS gain
    FROM categories
    LEFT JOIN work_ranked USING (text_id, category_id)
    LEFT JOIN (SELECT text_id, count(*) AS answers FROM work_ranked GROUP BY text_id) USING (text_id)
    CROSS JOIN (VALUES (1), (3), (5)) AS cuts (k)
    GROUP BY k, text_id
)
SELECT
    k,
    avg(hits / greatest(1, given)) AS precision,
    avg(hits / categories) AS recall,
    avg(2 * hits / (given + categories)) AS f1,
    avg(gain / list_sum([1 / log2(1 + rank) FOR rank IN range(1, least(k, categories) + 1)])) AS ndcg
FROM per_text
GROUP BY k
ORDER BY k;
