-- Store the rows of work_examples(text, key) that the model lacks, and queue them to be counted.
-- So too the documents that were set aside, if they have a category again.
CREATE OR REPLACE TEMP TABLE work_keys AS
SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories;

INSERT INTO work_changes
SELECT DISTINCT category_id, text, 1
FROM (SELECT key, text FROM work_examples UNION ALL SELECT key, text FROM _hierdb.set_aside)
JOIN work_keys USING (key)
ANTI JOIN _hierdb.documents USING (category_id, text)
ORDER BY category_id;

DELETE FROM _hierdb.set_aside WHERE key IN (SELECT key FROM work_keys);

DROP TABLE work_examples;
DROP TABLE work_keys;

INSERT INTO _hierdb.documents SELECT category_id, text FROM work_changes WHERE sign = 1;
