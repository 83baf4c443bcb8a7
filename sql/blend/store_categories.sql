-- Replace the categories by work_blend_rows. The last two traits come from a category's own texts,
-- which only those in scope had read.
CREATE OR REPLACE TEMP TABLE work_blend_categories AS
SELECT
    category_id,
    fresh.relatives,
    if(in_scope, fresh.traits::FLOAT[], fresh.traits[:-3] || stored.traits[-2:])
FROM work_blend_rows AS fresh
LEFT JOIN _hierdb.blend_categories AS stored USING (category_id);

TRUNCATE _hierdb.blend_categories;
INSERT INTO _hierdb.blend_categories FROM work_blend_categories ORDER BY category_id;
