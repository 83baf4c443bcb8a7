-- The documents of fold $held_out that a model without that fold could get right: their category
-- is listed, or has a document in another fold.
WITH folded AS MATERIALIZED (
    SELECT category_id, text, _hierdb.fold(fingerprint, $folds) = $held_out AS held_out
    FROM _hierdb.documents
)
SELECT text, path AS category
FROM folded
JOIN _hierdb.categories USING (category_id)
WHERE held_out AND (listed OR category_id IN (SELECT category_id FROM folded WHERE NOT held_out))
