CREATE VIEW _hierdb.tree AS
WITH _subtrees AS (
    SELECT category_id, sum(documents)::BIGINT AS documents
    FROM (
        SELECT unnest(lineage) AS category_id, documents
        FROM _hierdb.category_sizes
        JOIN _hierdb.categories USING (category_id)
    )
    GROUP BY category_id
),
_families AS (
    SELECT parent_id AS category_id, count(*) AS children FROM _hierdb.categories GROUP BY parent_id
)
SELECT
    path AS category, name, depth, code,
    coalesce(children, 0) AS children,
    coalesce(_subtrees.documents, 0) AS documents,
    coalesce(own.documents, 0) AS own_documents,
    category_id, lineage, names
FROM _hierdb.categories
LEFT JOIN _subtrees USING (category_id)
LEFT JOIN _families USING (category_id)
LEFT JOIN _hierdb.category_sizes AS own USING (category_id)
WHERE path <> '(nowhere)';
COMMENT ON VIEW _hierdb.tree IS 'Each category with the documents in its subtree, and its own';
