-- Replace the categories by work_blend_rows. A trait that is null there keeps its stored value.
CREATE OR REPLACE TEMP TABLE work_blend_categories AS
SELECT category_id, arg_min(COLUMNS(* EXCLUDE (category_id, age)), age)
FROM (
    SELECT *, 0 AS age FROM work_blend_rows
    UNION ALL BY NAME
    SELECT *, 1 AS age FROM _hierdb.blend_categories SEMI JOIN work_blend_rows USING (category_id)
)
GROUP BY category_id;

TRUNCATE _hierdb.blend_categories;
INSERT INTO _hierdb.blend_categories BY NAME FROM work_blend_categories ORDER BY category_id;
