-- True, or an error that says what is wrong with a call.
--
-- DuckDB looks a macro's tables up in the caller's search path, not in the macro's own file. Each
-- public macro therefore carries its file's id, and refuses to answer from another model's tables.
CREATE OR REPLACE MACRO _hierdb.check_call(model_id, k, min_confidence, under) AS (
    SELECT CASE
        WHEN value <> model_id THEN error(
            'hierdb: this macro belongs to another attached model; USE that model before calling it'
        )
        WHEN k IS NULL OR k < 1 THEN error('hierdb: k must be 1 or more')
        WHEN min_confidence NOT BETWEEN 0 AND 1 THEN
            error('hierdb: min_confidence must be between 0 and 1')
        WHEN under IS NOT NULL AND NOT EXISTS (FROM _hierdb.branch(under)) THEN
            error('hierdb: the model has no category ' || under)
        ELSE true
    END
    FROM _hierdb.settings
    WHERE name = 'model_id'
);
