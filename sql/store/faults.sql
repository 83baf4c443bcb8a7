-- The tables that every method relies on, if they hold what no write leaves there.
SELECT 'categories'
FROM _hierdb.categories AS child
LEFT JOIN _hierdb.categories AS parent ON parent.category_id = child.parent_id
HAVING count(DISTINCT child.category_id) <> count(*) OR count(*) = 0 OR NOT bool_and(coalesce(
    child.category_id BETWEEN 0 AND $last_id
    AND (child.parent_id IS NULL) = (parent.category_id IS NULL)
    AND child.depth = coalesce(parent.depth, 0) + 1
    AND child.depth = len(child.names)
    AND child.lineage = list_append(coalesce(parent.lineage, []), child.category_id),
    false
))
UNION ALL
SELECT 'back_off' FROM _hierdb.back_off
WHERE NOT coalesce(reach BETWEEN 0 AND 1 AND depth BETWEEN 1 AND $deepest, false)
LIMIT 1
