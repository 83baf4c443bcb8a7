-- Make a copy of a model an export, from which no text can be read in order.

-- The order of a short text's words could be found by trying each against its fingerprint. So its
-- bag of words decides, unless another text has the same bag and another category.
UPDATE _hierdb.blend_exact SET fingerprint = NULL
WHERE is_example
    AND bag <> 0
    AND fingerprint IN (SELECT fingerprint FROM _hierdb.documents WHERE length(text) < 1000)
    AND bag NOT IN (
        SELECT bag
        FROM _hierdb.blend_exact
        GROUP BY bag
        HAVING count(DISTINCT fingerprint) > 1 AND count(DISTINCT category_id) > 1
    );
UPDATE _hierdb.blend_prototypes SET fingerprint = NULL;
UPDATE _hierdb.blend_embeddings SET fingerprint = NULL;

-- In scripts without spaces, the pairs of characters are words. Those that only one text holds chain
-- together as pairs of stems would, so they go from here, and from every table with a `term`.
CREATE OR REPLACE TEMP TABLE work_private_terms AS
WITH _texts AS (
    FROM (
        SELECT fingerprint AS text_id, text FROM _hierdb.documents
        UNION ALL
        SELECT NULL, concat_ws(' ', name, array_to_string(aliases, ' '), description)
        FROM _hierdb.categories
    )
    WHERE regexp_matches(text, _hierdb.unspaced())
)
SELECT term
FROM (SELECT text_id, unnest(words) AS term FROM _hierdb.text_words('_texts'))
WHERE _hierdb.is_character_pair(term)
GROUP BY term
HAVING count(text_id) = count(*) AND count(DISTINCT text_id) = 1;

CREATE OR REPLACE TEMP TABLE work_private_features AS
SELECT feature_id
FROM _hierdb.blend_features
WHERE feature IN (SELECT unnest([term, '_' || term || '_']) FROM work_private_terms);

DELETE FROM _hierdb.blend_features WHERE feature_id IN (FROM work_private_features);
DELETE FROM _hierdb.blend_weights WHERE feature_id IN (FROM work_private_features);
DELETE FROM _hierdb.blend_branch_weights WHERE feature_id IN (FROM work_private_features);
DELETE FROM _hierdb.blend_vectors WHERE feature_id IN (FROM work_private_features);
DELETE FROM _hierdb.blend_meanings WHERE NOT is_general AND word IN (FROM work_private_terms);
DELETE FROM _hierdb.blend_pieces WHERE feature IN (FROM work_private_terms);

-- The tables stay, empty, because macros name them.
TRUNCATE _hierdb.documents;
TRUNCATE _hierdb.set_aside;
TRUNCATE _hierdb.calibration_sample;
TRUNCATE _hierdb.reviewed;

DELETE FROM _hierdb.settings WHERE name = 'exported';
INSERT INTO _hierdb.settings VALUES ('exported', 'True');

SELECT table_name
FROM duckdb_columns()
WHERE database_name = current_database() AND schema_name = '_hierdb' AND column_name = 'term';
