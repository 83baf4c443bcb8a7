-- The examples of the categories $first to $last in work_blend_scope. A description is one that no
-- fold holds out.
SELECT category_id, split, _hierdb.counts_as(weight)::FLOAT AS counts_as, weight, fingerprint, text
FROM (
    SELECT category_id, _hierdb.split(fingerprint) AS split, weight, fingerprint, text
    FROM _hierdb.documents
    UNION ALL
    SELECT category_id, -1, 1, 0::UBIGINT, description
    FROM _hierdb.categories
    WHERE description IS NOT NULL
)
SEMI JOIN work_blend_scope USING (category_id)
WHERE category_id BETWEEN $first AND $last
ORDER BY category_id, split, text
