-- The documents that work_examples(text, key) names, for delete_documents.sql.
CREATE OR REPLACE TEMP TABLE work_unwanted AS
SELECT DISTINCT category_id, key, text
FROM work_examples
LEFT JOIN (SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories) USING (key);

TRUNCATE work_examples;

-- The rows that the model never had.
SELECT count(*), min(left(text, 60) || ' => ' || replace(key, chr(31), ' > '))
FROM work_unwanted
ANTI JOIN _hierdb.documents USING (category_id, text)
ANTI JOIN _hierdb.set_aside USING (key, text)
ANTI JOIN _hierdb.calibration_sample USING (text);
