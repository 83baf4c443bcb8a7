-- Put the rows of work_sample(text, key, weight) in the sample. A text's earlier rows give way, so
-- that giving a file twice changes nothing.
CREATE OR REPLACE TEMP TABLE work_sampled AS
WITH _given AS (
    SELECT (text, key, sum(weight)::INTEGER) AS text_id, text FROM work_sample GROUP BY text, key
)
SELECT text_id[1] AS text, text_id[2] AS key, text_id[3] AS rows, fingerprint
FROM _hierdb.fingerprints('_given');

DELETE FROM _hierdb.calibration_sample WHERE fingerprint IN (SELECT fingerprint FROM work_sampled);
INSERT INTO _hierdb.calibration_sample FROM work_sampled;

-- The given rows, those that are examples, and those whose category the model lacks.
SELECT
    coalesce(sum(rows), 0),
    coalesce(sum(rows) FILTER (fingerprint IN (SELECT fingerprint FROM _hierdb.documents)), 0),
    coalesce(sum(rows) FILTER (
        key <> '(nowhere)' AND key NOT IN (SELECT _hierdb.key(names) FROM _hierdb.categories)
    ), 0)
FROM work_sampled;
