-- The model's examples, for has_several_labels.sql.
CREATE OR REPLACE TEMP VIEW work_labelled AS
SELECT fingerprint AS text_id, _hierdb.key(names) AS key, weight
FROM model._hierdb.documents
JOIN model._hierdb.categories USING (category_id);
