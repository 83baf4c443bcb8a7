-- Runs of categories in work_blend_scope that hold about $size bytes of text and path each.
WITH sizes AS (
    SELECT category_id, sum(size) AS size
    FROM (
        SELECT category_id, strlen(text) AS size FROM _hierdb.documents
        UNION ALL
        SELECT category_id, strlen(path) FROM _hierdb.categories
    )
    SEMI JOIN work_blend_scope USING (category_id)
    GROUP BY category_id
)
SELECT min(category_id) AS first, max(category_id) AS last
FROM (SELECT category_id, sum(size) OVER (ORDER BY category_id) // $size AS block FROM sizes)
GROUP BY block
ORDER BY block
