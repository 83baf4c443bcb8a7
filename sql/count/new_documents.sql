-- Store the rows of work_examples(text, key, weight), and queue the new ones to be counted.
-- So too the documents that were set aside, if they have a category again.
CREATE OR REPLACE TEMP TABLE work_keys AS
SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories;

-- Repeats add up, and so do documents that a move brings together. But a file may be given twice,
-- so a stored document keeps the greater of its weight and the new one.
CREATE OR REPLACE TEMP TABLE work_weights AS
WITH arrivals AS (
    SELECT category_id, text, sum(given) AS given, sum(returned) AS returned
    FROM (
        SELECT key, text, weight AS given, 0 AS returned FROM work_examples
        UNION ALL
        SELECT key, text, 0, weight FROM _hierdb.set_aside
    )
    JOIN work_keys USING (key)
    GROUP BY category_id, text
)
SELECT
    category_id, text, stored.weight IS NULL AS is_new,
    greatest(given, returned + coalesce(stored.weight, 0))::FLOAT AS new_weight
FROM arrivals
LEFT JOIN _hierdb.documents AS stored USING (category_id, text)
WHERE new_weight IS DISTINCT FROM stored.weight
ORDER BY category_id;

DELETE FROM _hierdb.set_aside WHERE key IN (SELECT key FROM work_keys);

DROP TABLE work_examples;
DROP TABLE work_keys;

INSERT INTO work_changes SELECT category_id, text, is_new::INTEGER FROM work_weights;

UPDATE _hierdb.documents SET weight = new_weight
FROM work_weights AS changed
WHERE NOT is_new AND changed.category_id = documents.category_id AND changed.text = documents.text;

INSERT INTO _hierdb.documents
WITH _new AS (SELECT (category_id, text, new_weight) AS text_id, text FROM work_weights WHERE is_new)
SELECT text_id[1], text_id[2], text_id[3], fingerprint FROM _hierdb.fingerprints('_new');

DROP TABLE work_weights;
