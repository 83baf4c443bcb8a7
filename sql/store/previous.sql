-- Stage the model that is attached as `previous`, as if its files were being read again.
-- Of $folds folds of the texts, the one numbered $held_out is left out; none if that is NULL.
INSERT INTO _hierdb.settings
FROM previous._hierdb.settings ANTI JOIN _hierdb.settings USING (name);

-- Format 1 has neither of these two columns.
CREATE OR REPLACE TEMP VIEW work_new_columns AS
SELECT NULL::FLOAT AS weight, NULL::UBIGINT AS fingerprint WHERE false;

INSERT INTO _hierdb.set_aside
SELECT key, text, coalesce(weight, 1)
FROM (FROM previous._hierdb.set_aside UNION ALL BY NAME FROM work_new_columns);

CREATE OR REPLACE TEMP TABLE work_examples AS
SELECT text, key, coalesce(weight, 1)::DOUBLE AS weight
FROM (FROM previous._hierdb.documents UNION ALL BY NAME FROM work_new_columns)
JOIN (SELECT category_id, _hierdb.key(names) AS key FROM previous._hierdb.categories)
    USING (category_id)
WHERE $held_out::INTEGER IS NULL OR _hierdb.fold(fingerprint, $folds) <> $held_out;

CREATE OR REPLACE TEMP TABLE work_listing AS
SELECT _hierdb.key(names) AS key, code, uri, description, aliases
FROM previous._hierdb.categories
WHERE listed;
