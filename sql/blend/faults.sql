-- The default method's small tables, if they hold what no write leaves there.
WITH numbers AS (
    SELECT semantic, unit, unnest([bias, output] || on_own || on_best) AS number
    FROM (
        SELECT false AS semantic, * FROM _hierdb.reranker_units(false, $signals)
        UNION ALL
        SELECT true, * FROM _hierdb.reranker_units(true, $signals)
    )
)
SELECT 'blend_reranker'
FROM numbers
HAVING NOT coalesce(bool_and(coalesce(abs(number) < $largest, false)), false)
    OR count(DISTINCT (semantic, unit)) <> (SELECT count(*) FROM _hierdb.blend_reranker)
    OR min(unit) < 0 OR (max(unit) + 1) * count(DISTINCT semantic) <> count(DISTINCT (semantic, unit))
    OR bool_and(semantic)
UNION ALL
SELECT 'blend_doubts'
FROM (SELECT DISTINCT semantic FROM _hierdb.blend_reranker)
WHERE NOT coalesce(abs(_hierdb.doubted(semantic)) < $largest, false)
UNION ALL
SELECT 'back_off' FROM _hierdb.back_off WHERE NOT least_found BETWEEN 0 AND 1
UNION ALL
SELECT 'blend_categories'
FROM _hierdb.blend_categories
LEFT JOIN _hierdb.categories USING (category_id)
HAVING count(DISTINCT category_id) <> count(*) OR NOT bool_and(
    relatives IS NOT DISTINCT FROM
        [coalesce(lineage[-2], -1), coalesce(lineage[-3], -1), coalesce(lineage[2], -1), lineage[1]]
)
UNION ALL
SELECT 'calibration'
FROM _hierdb.calibration
WHERE NOT (abs(intercept) + on_low + on_high < $largest AND on_low > 0 AND on_high > 0)
UNION ALL
SELECT 'assurance' FROM _hierdb.assurance WHERE NOT (assured < 1 AND rows > 0)
