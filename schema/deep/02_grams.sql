CREATE OR REPLACE TABLE _hierdb.gram_counts (
    size UTINYINT NOT NULL,
    gram VARCHAR NOT NULL,
    category_id INTEGER NOT NULL,
    n BIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.gram_counts IS
    'Runs of 1 to 3 terms in a category''s own documents, stop words kept, for deep''s trigrams';
COMMENT ON COLUMN _hierdb.gram_counts.gram IS 'The terms, joined by spaces';

CREATE OR REPLACE TABLE _hierdb.gram_lengths (category_id INTEGER NOT NULL, length BIGINT NOT NULL);
COMMENT ON TABLE _hierdb.gram_lengths IS '|c| with stop words kept';

CREATE OR REPLACE TABLE _hierdb.gram_terms (term VARCHAR NOT NULL, p_collection DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.gram_terms IS 'P(w|COL) with stop words kept';
