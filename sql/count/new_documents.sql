-- Store the rows of work_examples(text, key) that the model lacks, and queue them to be counted.
CREATE OR REPLACE TEMP TABLE work_changes AS
WITH keyed AS (
    SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories
),
new_documents AS (
    SELECT category_id, text FROM work_examples JOIN keyed USING (key)
    EXCEPT
    SELECT category_id, text FROM _hierdb.documents
)
SELECT category_id, text, 1 AS sign FROM new_documents ORDER BY category_id;

DROP TABLE work_examples;

INSERT INTO _hierdb.documents SELECT category_id, text FROM work_changes;
