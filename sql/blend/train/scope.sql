-- The categories whose weights are to be derived: every one, or those that an update changed.
CREATE TEMP TABLE IF NOT EXISTS work_changed_categories (category_id INTEGER);
CREATE TEMP TABLE IF NOT EXISTS work_changes (category_id INTEGER, text VARCHAR, sign INTEGER);

CREATE OR REPLACE TEMP TABLE work_blend_scope AS
SELECT category_id FROM _hierdb.categories WHERE $everything
UNION
SELECT category_id FROM work_changes WHERE NOT $everything
UNION
SELECT category_id FROM work_changed_categories WHERE NOT $everything;
