-- What training added to the rows of work_blend_scope, by the places of work_blend_known.
SELECT place, category_id, trained - search AS learned
FROM _hierdb.blend_weights
JOIN work_blend_known USING (feature_id)
SEMI JOIN work_blend_scope USING (category_id)
WHERE trained <> search
