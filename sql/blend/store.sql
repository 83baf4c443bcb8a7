-- Store the derived rows, with work_blend_learned(feature_id, category_id, learned).
-- They are written in feature order, so that a query for a few features skips most of the file.
INSERT INTO _hierdb.blend_features
FROM work_blend_features ANTI JOIN _hierdb.blend_features USING (feature_id) ORDER BY feature;

INSERT INTO _hierdb.blend_weights BY NAME
SELECT weights.* REPLACE (coalesce(trained.learned, 0) AS learned)
FROM work_blend_weights AS weights
LEFT JOIN work_blend_learned AS trained USING (feature_id, category_id)
ORDER BY feature_id, category_id;

INSERT INTO _hierdb.blend_branch_weights
FROM work_blend_branch_weights ORDER BY feature_id, category_id;

TRUNCATE _hierdb.blend_categories;
INSERT INTO _hierdb.blend_categories
SELECT category_id, relatives, traits FROM work_blend_categories ORDER BY category_id;

DROP TABLE work_blend_weights;
DROP TABLE work_blend_branch_weights;
