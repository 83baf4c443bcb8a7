-- Add the new features of work_blend_rows, in an order that lets a query skip most of the table.
INSERT INTO _hierdb.blend_features BY NAME
FROM work_blend_rows
WHERE feature_id > (SELECT coalesce(max(feature_id), -1) FROM _hierdb.blend_features)
ORDER BY feature
