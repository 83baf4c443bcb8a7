-- Add the categories of work_paths(key), and their ancestors, that the model lacks.
INSERT INTO _hierdb.categories BY NAME
WITH paths AS (
    SELECT string_split(key, chr(31)) AS names FROM (SELECT DISTINCT key FROM work_paths)
),
prefixes AS (
    SELECT DISTINCT unnest(list_transform(range(len(names)), lambda i: _hierdb.key(names[:i + 1])))
        AS key
    FROM paths
),
existing AS (
    SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories
),
added AS (
    SELECT
        (SELECT coalesce(max(category_id), -1) FROM existing)
        + row_number() OVER (ORDER BY key) AS category_id,
        key,
        string_split(key, chr(31)) AS names
    FROM prefixes
    ANTI JOIN existing USING (key)
),
ancestors AS (
    SELECT category_id, depth, _hierdb.key(names[:depth]) AS key
    FROM (SELECT category_id, names, unnest(range(1, len(names) + 1)) AS depth FROM added)
),
lineages AS (
    -- An ancestor is always numbered before its descendants.
    SELECT ancestors.category_id, list_sort(list(numbered.category_id)) AS lineage
    FROM ancestors
    JOIN (FROM existing UNION ALL SELECT category_id, key FROM added) AS numbered USING (key)
    GROUP BY ancestors.category_id
)
SELECT
    category_id,
    lineage[-2] AS parent_id,
    len(names) AS depth,
    names[-1] AS name,
    replace(key, chr(31), ' > ') AS path,
    names,
    lineage,
    false AS listed
FROM added
JOIN lineages USING (category_id)
ORDER BY category_id;
