CREATE OR REPLACE TABLE _hierdb.count_norms (category_id INTEGER NOT NULL, norm DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.count_norms IS 'The Euclidean length of a category''s term counts';
