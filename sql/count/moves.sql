-- Take the categories of work_moves(category_id, key) out of the tree. Each is bound for the path
-- `key`, where categories.sql puts it, or for nowhere if that is NULL.
INSERT INTO work_moving
SELECT category_id, key, listed, code, uri, description, aliases
FROM work_moves
JOIN _hierdb.categories USING (category_id)
WHERE key IS NOT NULL;

-- The sample's labels follow. One whose category goes stays as it is, and so counts as wrong.
UPDATE _hierdb.calibration_sample SET key = moves.key
FROM work_moves AS moves
JOIN _hierdb.categories USING (category_id)
WHERE moves.key IS NOT NULL AND calibration_sample.key = _hierdb.key(names);

DELETE FROM _hierdb.categories WHERE category_id IN (SELECT category_id FROM work_moves);

-- One that is bound for another's path merges with it, and so loses its id like one that goes.
-- Their documents are set aside, and new_documents.sql takes up those that have a category.
CREATE OR REPLACE TEMP TABLE work_leaving AS
SELECT category_id, coalesce(key, _hierdb.key(names)) AS key, text, weight
FROM work_moves AS moves
JOIN work_old_categories USING (category_id)
JOIN _hierdb.documents USING (category_id)
WHERE moves.key IS NULL OR moves.key IN (SELECT _hierdb.key(names) FROM _hierdb.categories);

INSERT INTO _hierdb.set_aside SELECT key, text, weight FROM work_leaving;

INSERT INTO work_changes SELECT category_id, text, -1 FROM work_leaving;

DELETE FROM _hierdb.documents WHERE category_id IN (SELECT category_id FROM work_leaving);

DROP TABLE work_leaving;
