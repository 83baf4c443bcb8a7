-- Take out the rows that are about to be derived again, keeping what they had learned.
CREATE OR REPLACE TEMP TABLE work_blend_learned AS
SELECT feature_id, category_id, learned
FROM _hierdb.blend_weights
SEMI JOIN work_blend_scope USING (category_id)
WHERE learned <> 0;

DELETE FROM _hierdb.blend_weights WHERE category_id IN (FROM work_blend_scope);
DELETE FROM _hierdb.blend_features WHERE $everything;
DELETE FROM _hierdb.blend_branch_weights
WHERE $everything OR category_id NOT IN (SELECT category_id FROM _hierdb.categories);
