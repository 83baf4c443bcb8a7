-- Delete the documents that work_examples(text, key) names, and queue them to be uncounted.
CREATE OR REPLACE TEMP TABLE work_unwanted AS
SELECT DISTINCT category_id, key, text
FROM work_examples
LEFT JOIN (SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories) USING (key);

TRUNCATE work_examples;

INSERT INTO work_changes
SELECT category_id, text, -1
FROM _hierdb.documents
SEMI JOIN work_unwanted USING (category_id, text);

DELETE FROM _hierdb.documents USING work_changes AS gone
WHERE documents.category_id = gone.category_id AND documents.text = gone.text;

DELETE FROM _hierdb.set_aside USING work_unwanted AS gone
WHERE set_aside.key = gone.key AND set_aside.text = gone.text;

-- The rows that the model never had.
SELECT count(*), min(left(text, 60) || ' => ' || replace(key, chr(31), ' > '))
FROM work_unwanted
ANTI JOIN work_changes USING (category_id, text)
ANTI JOIN work_old_set_aside USING (key, text);
