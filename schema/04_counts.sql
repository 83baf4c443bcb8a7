CREATE TABLE _hierdb.term_counts (
    term VARCHAR NOT NULL,
    category_id INTEGER NOT NULL,
    n BIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.term_counts IS 'n(w,c): a term''s count in a category''s own documents';

CREATE TABLE _hierdb.top_counts (term VARCHAR NOT NULL, top_id INTEGER NOT NULL, n BIGINT NOT NULL);
COMMENT ON TABLE _hierdb.top_counts IS
    'n(w,top): a term''s count in the whole subtree of a top-level category';

CREATE TABLE _hierdb.label_terms (
    term VARCHAR NOT NULL,
    category_id INTEGER NOT NULL,
    n BIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.label_terms IS
    'n(w,label(c)): a term''s count in the names along a category''s path, and in its aliases';

CREATE TABLE _hierdb.terms (
    term VARCHAR NOT NULL,
    categories INTEGER NOT NULL,
    occurrences BIGINT NOT NULL,
    p_collection DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.terms IS 'Every term of the documents and the labels';
COMMENT ON COLUMN _hierdb.terms.categories IS 'df(w): the categories whose documents hold it';
COMMENT ON COLUMN _hierdb.terms.occurrences IS 'Its count in all documents and labels together';
COMMENT ON COLUMN _hierdb.terms.p_collection IS
    'P(w|COL): its share of all documents and labels together';

CREATE TABLE _hierdb.category_sizes (
    category_id INTEGER NOT NULL,
    top_id INTEGER NOT NULL,
    documents BIGINT NOT NULL,
    length BIGINT NOT NULL,
    label_length BIGINT NOT NULL,
    top_length BIGINT NOT NULL,
    top_cosine DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.category_sizes IS 'Totals for each category that has documents of its own';
COMMENT ON COLUMN _hierdb.category_sizes.length IS '|c|: the sum of its term counts';
COMMENT ON COLUMN _hierdb.category_sizes.top_cosine IS
    'The cosine of its term counts and those of its top-level category';
