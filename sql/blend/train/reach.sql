-- Fit back_off to the held-out texts that no candidate was right for; see score/answers.sql.
-- work_blend_missed(text_id, truth_id, rank, category_id, confidence) has their candidates.
-- A few imagined texts pull each depth towards 0.75 ^ depth, which is all a tiny model has.
TRUNCATE _hierdb.back_off;
INSERT INTO _hierdb.back_off
WITH observed AS (
    SELECT
        nodes.depth,
        count(*) FILTER (list_contains(truth.lineage, node_id)) AS inside,
        sum((nodes.inside / found) ^ 2) AS expected
    FROM _hierdb.likely_lineage('work_blend_missed', NULL) AS nodes
    JOIN (SELECT DISTINCT text_id, truth_id FROM work_blend_missed) USING (text_id)
    JOIN _hierdb.categories AS truth ON truth.category_id = truth_id
    WHERE is_ancestor AND found >= $least_found
    GROUP BY nodes.depth
)
SELECT
    depth,
    round(least(1, (coalesce(inside, 0) + 5 * 0.75 ^ depth) / (coalesce(expected, 0) + 5)), 4),
    $least_found
FROM (SELECT DISTINCT depth FROM _hierdb.categories)
LEFT JOIN observed USING (depth)
ORDER BY depth;
