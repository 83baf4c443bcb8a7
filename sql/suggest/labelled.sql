-- The texts that need no label: the examples, and the calibration sample.
SELECT fingerprint FROM _hierdb.documents
UNION
SELECT fingerprint FROM _hierdb.calibration_sample
