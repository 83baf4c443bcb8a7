-- True, or an error that says what is wrong with a call.
--
-- DuckDB looks a macro's tables up in the caller's search path, not in the macro's own file. Each
-- public macro therefore carries its file's id, and refuses to answer from another model's tables.
--
-- DuckDB also pastes arguments in as they are written, so that `under := path` would come to mean
-- our column of that name. repeat() accepts nothing but constants, which makes that an error.
CREATE OR REPLACE MACRO _hierdb.check_call(model_id, k, min_confidence, under) AS (
    SELECT CASE
        WHEN value <> model_id THEN
            error('hierdb: that belongs to another attached model; USE that model first')
        WHEN k IS NULL OR k < 1 THEN error('hierdb: k must be 1 or more')
        WHEN min_confidence NOT BETWEEN 0 AND 1 THEN
            error('hierdb: min_confidence must be between 0 and 1')
        WHEN under IS NULL THEN true
        ELSE (
            SELECT CASE count(*)
                WHEN 0 THEN error('hierdb: the model has no category ' || under)
                WHEN 1 THEN true
                ELSE error('hierdb: several categories have the code ' || under || '; give a path')
            END
            FROM _hierdb.named_paths(under)
        )
    END
    FROM _hierdb.settings, repeat(concat(k, min_confidence, under), 1) AS _constants (_arguments)
    WHERE name = 'model_id'
);
