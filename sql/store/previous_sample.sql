-- Carry over what people have labelled beside the examples.
INSERT INTO _hierdb.calibration_sample FROM previous._hierdb.calibration_sample;
INSERT INTO _hierdb.reviewed FROM previous._hierdb.reviewed;
