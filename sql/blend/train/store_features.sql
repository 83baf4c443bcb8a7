-- Add the new features of work_blend_rows, in an order that lets a query skip most of the table.
CREATE OR REPLACE TEMP TABLE work_blend_last AS
SELECT coalesce(max(feature_id), -1) AS feature_id FROM _hierdb.blend_features;

INSERT INTO _hierdb.blend_features BY NAME
SELECT * EXCLUDE (common)
FROM work_blend_rows
WHERE feature_id > (FROM work_blend_last)
ORDER BY feature;

INSERT INTO _hierdb.blend_pieces
SELECT feature
FROM work_blend_rows
WHERE common AND feature_id > (FROM work_blend_last)
ORDER BY feature;
