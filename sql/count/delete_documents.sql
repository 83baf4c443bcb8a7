-- Delete the documents of work_unwanted(category_id, key, text), and queue them to be uncounted.
INSERT INTO work_changes
SELECT category_id, text, -1
FROM _hierdb.documents
SEMI JOIN work_unwanted USING (category_id, text);

DELETE FROM _hierdb.documents USING work_unwanted AS gone
WHERE documents.category_id = gone.category_id AND documents.text = gone.text;

DELETE FROM _hierdb.set_aside USING work_unwanted AS gone
WHERE set_aside.key = gone.key AND set_aside.text = gone.text;

DELETE FROM _hierdb.reviewed WHERE fingerprint NOT IN (SELECT fingerprint FROM _hierdb.documents);
