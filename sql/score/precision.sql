-- Filing at a precision that the calibration sample assures.

-- With fewer rows, even a sample without a mistake would not show that precision.
CREATE OR REPLACE MACRO _hierdb.fewest_rows(wanted) AS ceil(ln(0.05) / ln(wanted))::BIGINT;

-- The confidence from which rows are filed. None has 2.
CREATE OR REPLACE MACRO _hierdb.least_confidence(wanted, with_embedding) AS (
    SELECT coalesce(min(least_confidence), 2)
    FROM _hierdb.assurance
    WHERE assured >= wanted::DOUBLE AND semantic = with_embedding
);

-- True, or an error that says why a precision cannot be promised. as_calibrated is whether the
-- call scores as the sample was scored. checks.sql explains the repeat().
CREATE OR REPLACE MACRO _hierdb.check_precision(wanted, min_confidence, under, as_calibrated) AS (
    SELECT CASE
        WHEN wanted IS NULL THEN true
        WHEN NOT (wanted > 0 AND wanted < 1) THEN
            error('hierdb: precision must be above 0 and below 1, such as 0.95')
        WHEN min_confidence IS NOT NULL THEN
            error('hierdb: give precision or min_confidence, not both')
        WHEN under IS NOT NULL OR NOT as_calibrated THEN error(
            'hierdb: a precision holds only for the default method, with its stored parameters, '
            || 'on the whole taxonomy'
        )
        WHEN _rows < _hierdb.fewest_rows(wanted) THEN error(concat(
            'hierdb: a precision of ', wanted, ' needs a calibration sample of at least ',
            _hierdb.fewest_rows(wanted), ' rows that are not examples, and the model has ', _rows,
            '; ten times as many file far more. Run `hierdb suggest MODEL --input FEED --random ',
            '--rows ', 10 * _hierdb.fewest_rows(wanted) - _rows, ' --output sample.csv`, fill in ',
            'its column path, and run `hierdb calibrate MODEL sample.csv`'
        ))
        ELSE true
    END
    FROM (SELECT coalesce(max(unseen_rows), 0) AS _rows FROM _hierdb.calibration),
        repeat(concat(wanted), 1) AS _constants (_arguments)
);
