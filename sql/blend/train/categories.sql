-- The categories that can be answers: those with documents, and those that a taxonomy lists.
-- work_blend_sizes(category_id, documents) has the sizes within work_blend_scope.
WITH sizes AS (
    SELECT category_id, documents FROM work_blend_sizes SEMI JOIN work_blend_scope USING (category_id)
    UNION ALL
    SELECT category_id, sum(_hierdb.counts_as(weight))
    FROM _hierdb.documents
    ANTI JOIN work_blend_scope USING (category_id)
    GROUP BY category_id
),
sized AS MATERIALIZED (
    SELECT category_id, parent_id, depth, lineage, listed, coalesce(documents, 0) AS documents
    FROM _hierdb.categories
    LEFT JOIN sizes USING (category_id)
),
branches AS (
    SELECT category_id, sum(documents) AS documents
    FROM (SELECT unnest(lineage) AS category_id, documents FROM sized)
    GROUP BY category_id
)
SELECT
    sized.category_id,
    [coalesce(lineage[-2], -1), coalesce(lineage[-3], -1), coalesce(lineage[2], -1), lineage[1]] AS relatives,
    depth,
    sized.documents::DOUBLE AS documents,
    (branch.documents - sized.documents)::DOUBLE AS documents_below,
    coalesce(parent.documents, (SELECT sum(documents) FROM sized))::DOUBLE AS parent_documents,
    coalesce(second.documents, top.documents)::DOUBLE AS second_documents,
    top.documents::DOUBLE AS top_documents,
    sized.category_id IN (FROM work_blend_scope) AS in_scope
FROM sized
JOIN branches AS branch USING (category_id)
LEFT JOIN branches AS parent ON parent.category_id = sized.parent_id
LEFT JOIN branches AS second ON second.category_id = lineage[2]
JOIN branches AS top ON top.category_id = lineage[1]
WHERE listed OR sized.documents > 0
ORDER BY sized.category_id
