-- One text's best $k candidates in work_ranked, and their ancestors. own_confidence is that of the
-- category itself. confidence is that of it and all below it, by which min_confidence backs off.
WITH placed AS (
    SELECT rank, category_id, confidence, lineage
    FROM work_ranked
    JOIN _hierdb.categories USING (category_id)
),
nodes AS (
    SELECT
        node_id,
        min(rank) AS best_rank,
        sum(confidence) AS inside,
        min(confidence) FILTER (node_id = category_id AND rank <= $k) AS own_confidence
    FROM (SELECT *, unnest(lineage) AS node_id FROM placed)
    GROUP BY node_id
)
SELECT
    path AS category,
    code,
    CASE WHEN $are_rivals THEN round(least(1, coalesce(likely.confidence, nodes.inside)), 6) END AS confidence,
    own_confidence
FROM nodes
JOIN _hierdb.categories ON category_id = node_id
LEFT JOIN _hierdb.likely_lineage('work_ranked', $under::VARCHAR) AS likely USING (node_id)
WHERE best_rank <= $k
ORDER BY best_rank, categories.depth;
