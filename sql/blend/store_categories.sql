-- Replace the categories by work_blend_rows. Two traits come from a category's own texts, which
-- were read only for those in scope.
CREATE OR REPLACE TEMP TABLE work_blend_categories AS
SELECT fresh.* EXCLUDE (documents, in_scope) REPLACE (
    if(in_scope, fresh.name_likeness, stored.name_likeness) AS name_likeness,
    if(in_scope, fresh.usual_length, stored.usual_length) AS usual_length
)
FROM work_blend_rows AS fresh
LEFT JOIN _hierdb.blend_categories AS stored USING (category_id);

TRUNCATE _hierdb.blend_categories;
INSERT INTO _hierdb.blend_categories BY NAME FROM work_blend_categories ORDER BY category_id;
