-- What is embedded for the possible answers in work_blend_scope: a name with its parent's, a
-- description, and $each examples. Those with the last splits are the least often held out.
WITH wanted AS (
    SELECT category_id, description, concat_ws(', ', name, array_to_string(aliases, ', '), names[-2]) AS label
    FROM _hierdb.categories
    SEMI JOIN work_blend_scope USING (category_id)
    WHERE listed OR category_id IN (SELECT category_id FROM _hierdb.category_sizes)
)
SELECT category_id, -1e0 AS split, true AS is_name, label AS text FROM wanted
UNION ALL
SELECT category_id, -1, false, description FROM wanted WHERE description IS NOT NULL
UNION ALL
SELECT category_id, _hierdb.split(fingerprint) AS split, false, text
FROM _hierdb.documents
SEMI JOIN wanted USING (category_id)
QUALIFY row_number() OVER (PARTITION BY category_id ORDER BY split DESC) <= $each
ORDER BY category_id, split, text
