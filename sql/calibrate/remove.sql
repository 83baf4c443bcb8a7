-- Take the texts of work_unwanted out of the sample, whatever their label.
DELETE FROM _hierdb.calibration_sample WHERE text IN (SELECT text FROM work_unwanted);
