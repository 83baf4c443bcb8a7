CREATE OR REPLACE TABLE _hierdb.document_vectors (
    term VARCHAR NOT NULL,
    document_id INTEGER NOT NULL,
    category_id INTEGER NOT NULL,
    weight DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.document_vectors IS
    'Each document''s term counts, scaled to length 1, for deep''s search by document';
COMMENT ON COLUMN _hierdb.document_vectors.document_id IS
    'Breaks ties: the document''s place in the order of category_id and text';
