-- The examples of the categories $first to $last in work_blend_scope. A text's hash is its lot,
-- which picks its fold: so the order of the rows does not matter, and a text with several
-- categories is held out whole. A description is an example that no fold holds out.
SELECT category_id, lot, text
FROM (
    SELECT category_id, (md5_number_lower(text) >> 11) / 2 ^ 53 AS lot, text FROM _hierdb.documents
    UNION ALL
    SELECT category_id, -1, description FROM _hierdb.categories WHERE description IS NOT NULL
)
SEMI JOIN work_blend_scope USING (category_id)
WHERE category_id BETWEEN $first AND $last
ORDER BY category_id, lot
