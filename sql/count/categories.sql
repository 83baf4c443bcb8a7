-- Add the categories of work_paths(key), and their ancestors, that the model lacks.
-- Those in work_moving keep their ids. The rest get ids that no category had when the change began.
CREATE OR REPLACE TEMP TABLE work_new_categories AS
WITH RECURSIVE existing AS MATERIALIZED (
    SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories
),
missing (key) AS (
    SELECT DISTINCT key FROM work_paths ANTI JOIN existing USING (key)
    UNION
    SELECT key
    FROM (SELECT _hierdb.parent_key(key) AS key FROM missing WHERE contains(key, chr(31)))
    ANTI JOIN existing USING (key)
),
taken AS (
    SELECT category_id FROM existing UNION ALL SELECT category_id FROM work_old_categories
),
numbered AS MATERIALIZED (
    SELECT
        coalesce(
            category_id,
            (SELECT coalesce(max(category_id), -1) FROM taken)
            + row_number() OVER (PARTITION BY category_id ORDER BY key)
        )::INTEGER AS category_id,
        key
    FROM missing
    LEFT JOIN work_moving USING (key)
)
SELECT numbered.*, parents.category_id AS parent_id
FROM numbered
LEFT JOIN (FROM existing UNION ALL FROM numbered) AS parents
    ON parents.key = _hierdb.parent_key(numbered.key);

INSERT INTO _hierdb.categories BY NAME
WITH RECURSIVE lineages (category_id, lineage) AS (
    SELECT child.category_id, coalesce(parent.lineage, []) || [child.category_id]
    FROM work_new_categories AS child
    LEFT JOIN _hierdb.categories AS parent ON parent.category_id = child.parent_id
    WHERE child.parent_id IS NULL OR parent.category_id IS NOT NULL
    UNION ALL
    SELECT child.category_id, lineage || [child.category_id]
    FROM lineages
    JOIN work_new_categories AS child ON child.parent_id = lineages.category_id
)
SELECT
    category_id,
    parent_id,
    len(lineage) AS depth,
    string_split(key, chr(31))[-1] AS name,
    replace(key, chr(31), ' > ') AS path,
    string_split(key, chr(31)) AS names,
    lineage,
    false AS listed
FROM work_new_categories
JOIN lineages USING (category_id)
ORDER BY category_id;

DROP TABLE work_new_categories;
