-- The categories below $under, or all, down to $depth levels from there, each before its children.
-- If $is_search, only those that work_found(category_id, is_named) names.
WITH root AS (
    SELECT list(category_id) AS ids, coalesce(min(depth), 0) AS level
    FROM _hierdb.categories
    WHERE path = $under::VARCHAR
)
SELECT category, name, depth, code, children, documents, own_documents
FROM _hierdb.tree, root
WHERE ($under IS NULL OR (list_has_any(lineage, ids) AND depth > level))
    AND depth - level <= $depth
    AND (NOT $is_search OR category_id IN (SELECT category_id FROM work_found WHERE is_named))
ORDER BY _hierdb.key(names);
