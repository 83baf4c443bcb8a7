-- Take back what was decided on the texts of work_forgotten(fingerprint).
DELETE FROM _hierdb.calibration_sample WHERE fingerprint IN (FROM work_forgotten);

CREATE OR REPLACE TEMP TABLE work_unwanted AS
SELECT category_id, NULL::VARCHAR AS key, text
FROM _hierdb.documents
SEMI JOIN _hierdb.reviewed USING (fingerprint)
SEMI JOIN work_forgotten USING (fingerprint);
