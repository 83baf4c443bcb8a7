-- The categories that can be answers, with the fold $held_out left out: those with documents, and
-- those that a taxonomy lists.
CREATE OR REPLACE TEMP TABLE work_blend_categories AS
WITH sizes AS (
    SELECT category_id, sum(documents) AS documents
    FROM work_blend_sizes
    WHERE fold IS DISTINCT FROM $held_out
    GROUP BY category_id
),
sized AS (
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
    [coalesce(lineage[-2], -1), coalesce(lineage[-3], -1), lineage[1]] AS relatives,
    [
        ln(1 + sized.documents),
        ln(1 + depth),
        ln(1 + coalesce(parent.documents, (SELECT sum(documents) FROM sized))),
        ln(1 + branch.documents - sized.documents)
    ]::FLOAT[] AS traits,
    sized.documents
FROM sized
JOIN branches AS branch USING (category_id)
LEFT JOIN branches AS parent ON parent.category_id = sized.parent_id
WHERE listed OR sized.documents > 0;
