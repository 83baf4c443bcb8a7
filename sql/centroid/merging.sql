-- What the centroids and the concept vectors are both made from.

-- (text_id, category_id, text): the documents. A category that a taxonomy file lists and that has
-- none takes its path as its one document. Only categories with a row here are ever answers.
CREATE OR REPLACE MACRO _hierdb.category_texts() AS TABLE
SELECT row_number() OVER () AS text_id, category_id, text
FROM (
    SELECT category_id, text FROM _hierdb.documents
    UNION ALL
    SELECT category_id, path
    FROM _hierdb.categories
    ANTI JOIN _hierdb.documents USING (category_id)
    WHERE listed
);

-- Jun et al. merge vectors upwards:
--
--     v'(c) = alpha * v(c) + (1 - alpha) * mean of v'(child);    a leaf keeps v
--
-- Unrolled, v'(node) is the sum of share * v(category) over the node's subtree.
-- -> (node_id, category_id, share)
CREATE OR REPLACE MACRO _hierdb.merge_shares(alpha) AS TABLE
WITH RECURSIVE _families AS (
    SELECT parent_id, count(*) AS children FROM _hierdb.categories GROUP BY parent_id
),
_shares (node_id, category_id, share) AS (
    SELECT category_id, category_id, CASE WHEN children IS NULL THEN 1 ELSE alpha END::DOUBLE
    FROM _hierdb.categories
    LEFT JOIN _families ON _families.parent_id = category_id
    UNION ALL
    SELECT parent_id, _shares.category_id, share * (1 - alpha) / children
    FROM _shares
    JOIN _hierdb.categories AS node ON node.category_id = node_id
    JOIN _families USING (parent_id)
)
FROM _shares WHERE share > 0;
