-- The words of removed documents go with them.
DELETE FROM _hierdb.blend_features
WHERE feature_id NOT IN (SELECT feature_id FROM _hierdb.blend_weights);

DELETE FROM _hierdb.blend_branch_weights
WHERE feature_id NOT IN (SELECT feature_id FROM _hierdb.blend_features);

DELETE FROM _hierdb.blend_pieces
WHERE feature NOT IN (SELECT feature FROM _hierdb.blend_features WHERE kind = 0);
