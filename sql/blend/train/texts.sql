-- The examples of the categories $first to $last in work_blend_scope. A description is one that no
-- fold holds out.
SELECT category_id, split, text
FROM (
    SELECT category_id, _hierdb.split(text) AS split, text FROM _hierdb.documents
    UNION ALL
    SELECT category_id, -1, description FROM _hierdb.categories WHERE description IS NOT NULL
)
SEMI JOIN work_blend_scope USING (category_id)
WHERE category_id BETWEEN $first AND $last
ORDER BY category_id, split
