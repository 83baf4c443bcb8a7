-- The documents whose text work_examples files too, but never under their category.
CREATE OR REPLACE TEMP TABLE work_unwanted AS
WITH _given AS (SELECT key AS text_id, text FROM work_examples),
given AS MATERIALIZED (SELECT DISTINCT text_id AS key, fingerprint FROM _hierdb.fingerprints('_given')),
_set_aside AS (SELECT (key, text) AS text_id, text FROM _hierdb.set_aside),
stored AS (
    SELECT _hierdb.key(names) AS key, text, fingerprint, category_id
    FROM _hierdb.documents
    JOIN _hierdb.categories USING (category_id)
    UNION ALL
    SELECT text_id[1], text_id[2], fingerprint, NULL FROM _hierdb.fingerprints('_set_aside')
)
FROM stored SEMI JOIN given USING (fingerprint) ANTI JOIN given USING (fingerprint, key);

SELECT count(DISTINCT fingerprint), min(left(text, 60) || ' => ' || replace(key, chr(31), ' > '))
FROM work_unwanted
WHERE category_id IS NOT NULL;
