-- Row i has the lineage of category i, and its name and aliases if work_blend_scope needs them.
WITH needed AS (
    SELECT DISTINCT unnest(lineage) AS category_id, true AS is_needed
    FROM _hierdb.categories
    SEMI JOIN work_blend_scope USING (category_id)
)
SELECT
    coalesce(lineage, []) AS lineage,
    coalesce(listed, false) AS listed,
    if(is_needed, concat_ws(' ', name, array_to_string(aliases, ' ')), '') AS text
FROM (SELECT unnest(range(max(category_id) + 1)) AS category_id FROM _hierdb.categories)
LEFT JOIN _hierdb.categories USING (category_id)
LEFT JOIN needed USING (category_id)
ORDER BY category_id
