-- What the model holds on the features of work_blend_vocabulary, whose own ids are places.
CREATE OR REPLACE TEMP TABLE work_blend_known AS
SELECT listed.feature_id AS place, stored.feature_id, idf, tf, cutoff
FROM work_blend_vocabulary AS listed
JOIN _hierdb.blend_features AS stored USING (kind, feature);

FROM work_blend_known;
