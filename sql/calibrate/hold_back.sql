-- Take the sample's texts out of work_examples(text, key), unless they are examples already. People
-- teach what the model got wrong, so the rest of the sample would flatter it.
CREATE OR REPLACE TEMP TABLE work_held_back AS
WITH _given AS (
    SELECT DISTINCT text AS text_id, text
    FROM work_examples
    WHERE EXISTS (FROM _hierdb.calibration_sample)
)
SELECT text_id AS text
FROM _hierdb.fingerprints('_given')
SEMI JOIN _hierdb.calibration_sample USING (fingerprint)
ANTI JOIN _hierdb.documents USING (fingerprint);

DELETE FROM work_examples WHERE text IN (FROM work_held_back);

SELECT count(*), min(left(text, 60)) FROM work_held_back;
