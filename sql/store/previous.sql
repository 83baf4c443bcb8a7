-- Stage the model that is attached as `previous`, as if its files were being read again.
-- Of $folds folds of the texts, the one numbered $held_out is left out; none if that is NULL.
INSERT INTO _hierdb.settings
FROM previous._hierdb.settings ANTI JOIN _hierdb.settings USING (name);

INSERT INTO _hierdb.set_aside FROM previous._hierdb.set_aside;

CREATE OR REPLACE TEMP TABLE work_examples AS
SELECT text, key, weight
FROM previous._hierdb.documents
JOIN (SELECT category_id, _hierdb.key(names) AS key FROM previous._hierdb.categories)
    USING (category_id)
WHERE $held_out::INTEGER IS NULL OR _hierdb.fold(fingerprint, $folds) <> $held_out;

CREATE OR REPLACE TEMP TABLE work_listing AS
SELECT _hierdb.key(names) AS key, code, uri, description, aliases
FROM previous._hierdb.categories
WHERE listed;
