CREATE TABLE _hierdb.calibration_sample (
    text VARCHAR NOT NULL,
    key VARCHAR,
    rows INTEGER NOT NULL,
    fingerprint UBIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.calibration_sample IS
    'Labelled rows, drawn at random from a feed. They measure the model, and never teach it';
COMMENT ON COLUMN _hierdb.calibration_sample.key IS
    'As in set_aside. Null for a row that was skipped in a review, which counts as wrong';

CREATE TABLE _hierdb.calibration (
    semantic BOOLEAN NOT NULL,
    rows INTEGER NOT NULL,
    unseen_rows INTEGER NOT NULL,
    mean_confidence DOUBLE NOT NULL,
    intercept DOUBLE NOT NULL,
    on_low DOUBLE NOT NULL,
    on_high DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.calibration IS
    'The sample''s size, and its curve: log odds = intercept + on_low * ln(c) - on_high * ln(1 - c)';
COMMENT ON COLUMN _hierdb.calibration.unseen_rows IS 'The rows whose text is not an example';

CREATE TABLE _hierdb.assurance (
    semantic BOOLEAN NOT NULL,
    least_confidence DOUBLE NOT NULL,
    rows INTEGER NOT NULL,
    correct INTEGER NOT NULL,
    assured DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.assurance IS
    'For each threshold, the sample''s rows that reach it, and how many of them are right';
COMMENT ON COLUMN _hierdb.assurance.assured IS
    'The highest precision for which these rows are filed';

CREATE TABLE _hierdb.reviewed (fingerprint UBIGINT NOT NULL);
COMMENT ON TABLE _hierdb.reviewed IS 'The documents that a person decided in a review';
