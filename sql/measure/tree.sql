-- The categories below $under, or all, down to $depth levels from there, each before its children.
-- $search keeps those whose name holds it or whose code starts with it, whatever case and accents.
WITH root AS (
    SELECT list(category_id) AS ids, coalesce(min(depth), 0) AS level
    FROM _hierdb.categories
    WHERE path = $under::VARCHAR
)
SELECT category, name, depth, code, children, documents, own_documents
FROM _hierdb.tree, root
WHERE ($under IS NULL OR (list_has_any(lineage, ids) AND depth > level))
    AND depth - level <= $depth
    AND (
        $search::VARCHAR IS NULL
        OR contains(strip_accents(lower(name)), strip_accents(lower($search)))
        OR starts_with(lower(code), lower($search))
    )
ORDER BY _hierdb.key(names);
