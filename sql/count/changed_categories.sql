-- Delete the categories that a fresh build would not have: nothing at or below them is listed or
-- has documents.
DELETE FROM _hierdb.categories
WHERE category_id NOT IN (
    SELECT unnest(lineage)
    FROM _hierdb.categories
    WHERE listed OR category_id IN (SELECT category_id FROM _hierdb.documents)
);

-- Each category that differs from what it was, with its top level then and now.
CREATE OR REPLACE TEMP TABLE work_differences AS
SELECT
    category_id,
    CASE
        WHEN was.names IS NULL THEN 'new'
        WHEN now.names IS NULL THEN 'removed'
        WHEN was.names <> now.names THEN 'moved'
        WHEN (was.listed, was.description, was.aliases)
            IS DISTINCT FROM (now.listed, now.description, now.aliases) THEN 'described'
        WHEN (was.code, was.uri) IS DISTINCT FROM (now.code, now.uri) THEN 'coded'
    END AS difference,
    was.lineage[1] AS old_top_id,
    now.lineage[1] AS top_id
FROM work_old_categories AS was
FULL JOIN _hierdb.categories AS now USING (category_id)
WHERE difference IS NOT NULL;

CREATE OR REPLACE TEMP TABLE work_changed_categories AS
SELECT category_id FROM work_differences WHERE difference <> 'coded';
