-- The categories whose weights are to be derived: every one, or those that an update changed.
CREATE TEMP TABLE IF NOT EXISTS work_changes (category_id INTEGER, text VARCHAR, sign INTEGER);

CREATE OR REPLACE TEMP TABLE work_blend_scope AS
SELECT category_id
FROM _hierdb.categories
WHERE $everything OR category_id IN (SELECT category_id FROM work_changes);
