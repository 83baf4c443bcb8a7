-- Stage work_taught(text, key) as examples. A category that has gone meanwhile is not made again.
INSERT INTO work_examples
SELECT text, key, 1
FROM work_taught
WHERE key = '(nowhere)' OR key IN (SELECT _hierdb.key(names) FROM _hierdb.categories);

INSERT INTO _hierdb.reviewed
WITH _given AS (SELECT 0 AS text_id, text FROM work_examples)
SELECT fingerprint FROM _hierdb.fingerprints('_given') EXCEPT FROM _hierdb.reviewed;
