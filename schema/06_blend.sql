-- The columns of weights and traits come from hierdb/blend/spec.py.
CREATE TABLE _hierdb.blend_signals (
    name VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    weight VARCHAR,
    kind TINYINT,
    relative TINYINT,
    norm TINYINT
);
COMMENT ON TABLE _hierdb.blend_signals IS
    'The reranker''s inputs: the weight that each one sums, and its source in an explanation';

CREATE TABLE _hierdb.blend_features (
    feature_id INTEGER NOT NULL,
    kind TINYINT NOT NULL,
    feature VARCHAR NOT NULL,
    idf FLOAT NOT NULL,
    tf FLOAT NOT NULL,
    cutoff FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_features IS 'What the default method looks for in a text';
COMMENT ON COLUMN _hierdb.blend_features.kind IS '0: a stem, 1: two stems in a row, 2: a 4-gram';
COMMENT ON COLUMN _hierdb.blend_features.tf IS 'Its amount in all examples and names together';
COMMENT ON COLUMN _hierdb.blend_features.cutoff IS 'The least search weight on its short list';

CREATE TABLE _hierdb.blend_pieces (feature VARCHAR NOT NULL);
COMMENT ON TABLE _hierdb.blend_pieces IS 'The common stems, which are also looked for inside rarer words';

CREATE TABLE _hierdb.blend_weights (
    feature_id INTEGER NOT NULL,
    category_id INTEGER NOT NULL,
    shortlisted BOOLEAN NOT NULL,
    examples_share FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_weights IS
    'What a feature adds to a category''s signals, in one more column for each weight';
COMMENT ON COLUMN _hierdb.blend_weights.shortlisted IS
    'True for the feature''s best categories. Other rows serve only a search under a branch';
COMMENT ON COLUMN _hierdb.blend_weights.examples_share IS
    'How much of the feature''s presence is owed to examples, rather than to names';

CREATE TABLE _hierdb.blend_branch_weights (feature_id INTEGER NOT NULL, category_id INTEGER NOT NULL);
COMMENT ON TABLE _hierdb.blend_branch_weights IS
    'The same for an inner node, with all that lies below it';

CREATE TABLE _hierdb.blend_categories (category_id INTEGER NOT NULL, relatives INTEGER[] NOT NULL);
COMMENT ON TABLE _hierdb.blend_categories IS
    'The categories that the default method can answer with, and one more column for each trait';
COMMENT ON COLUMN _hierdb.blend_categories.relatives IS
    'Its parent, grandparent, second level and top level, or -1 where it has none';

CREATE TABLE _hierdb.blend_exact (
    bag BIGINT NOT NULL,
    fingerprint UBIGINT,
    category_id INTEGER NOT NULL,
    is_example BOOLEAN NOT NULL,
    weight FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_exact IS
    'Hashes of the examples, names and aliases, to know them again';
COMMENT ON COLUMN _hierdb.blend_exact.bag IS 'Of its words, in any order';
COMMENT ON COLUMN _hierdb.blend_exact.fingerprint IS 'Of the whole text. Null where the bag decides';

CREATE TABLE _hierdb.blend_reranker (
    semantic BOOLEAN NOT NULL,
    unit INTEGER NOT NULL,
    bias DOUBLE NOT NULL,
    on_own MAP(VARCHAR, DOUBLE) NOT NULL,
    on_best MAP(VARCHAR, DOUBLE) NOT NULL,
    output DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.blend_reranker IS
    'score = sum over units of output * max(0, bias + on_own . signals + on_best . best signals)';
COMMENT ON COLUMN _hierdb.blend_reranker.semantic IS
    'True for the second reranker of a semantic model, which also sees the embedding. SQL uses the first';

CREATE TABLE _hierdb.blend_doubts (semantic BOOLEAN NOT NULL, least_score DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.blend_doubts IS
    'For each reranker, the score that a long text''s opening must reach, or its other passages are read';

CREATE TABLE _hierdb.blend_names (
    phrase VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    size INTEGER NOT NULL,
    category_id INTEGER NOT NULL
);
COMMENT ON TABLE _hierdb.blend_names IS
    'In a multi-label model, the stems of each name and alias, with the first of them and their number';

CREATE TABLE _hierdb.blend_companions (
    category_id INTEGER NOT NULL,
    companion_id INTEGER NOT NULL,
    share FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_companions IS
    'In a multi-label model, the share of a category''s examples that have another category too';

CREATE TABLE _hierdb.blend_spellings (word VARCHAR NOT NULL, term VARCHAR, rank INTEGER NOT NULL);
COMMENT ON TABLE _hierdb.blend_spellings IS
    'The words that a misspelt one can stand for, with their stems. The lowest rank wins';

CREATE TABLE _hierdb.blend_meanings (
    word VARCHAR NOT NULL,
    is_general BOOLEAN NOT NULL,
    weight SMALLINT NOT NULL,
    vector TINYINT[] NOT NULL
);
COMMENT ON TABLE _hierdb.blend_meanings IS
    'The word model''s vectors of general words, the commonest first, and of the model''s own';

CREATE TABLE _hierdb.blend_stem_meanings (term VARCHAR NOT NULL, word VARCHAR NOT NULL);
COMMENT ON TABLE _hierdb.blend_stem_meanings IS
    'The word whose meaning a stem lends to its forms that have none';

CREATE TABLE _hierdb.blend_name_meanings (name VARCHAR NOT NULL, vector TINYINT[] NOT NULL);
COMMENT ON TABLE _hierdb.blend_name_meanings IS
    'The word model''s vectors of whole names, so that learning again needs no word model';

CREATE TABLE _hierdb.blend_projection (
    dimension INTEGER NOT NULL,
    mean FLOAT NOT NULL,
    weights FLOAT[] NOT NULL
);
COMMENT ON TABLE _hierdb.blend_projection IS
    'Centres and whitens each dimension of the word model, for words that are added later';

CREATE TABLE _hierdb.blend_vectors (
    feature_id INTEGER NOT NULL,
    weight SMALLINT NOT NULL,
    vector TINYINT[] NOT NULL
);
COMMENT ON TABLE _hierdb.blend_vectors IS 'What a feature adds to a text''s vector, as trained';

CREATE TABLE _hierdb.blend_prototypes (
    category_id INTEGER NOT NULL,
    role VARCHAR NOT NULL,
    cell INTEGER,
    fingerprint UBIGINT,
    vector TINYINT[] NOT NULL
);
COMMENT ON TABLE _hierdb.blend_prototypes IS
    'The vectors that stand for a category: trained, example, centroid and name';
COMMENT ON COLUMN _hierdb.blend_prototypes.cell IS 'Of a trained one: its nearest in blend_cells';
COMMENT ON COLUMN _hierdb.blend_prototypes.fingerprint IS 'Of an example. Null in an export';

CREATE TABLE _hierdb.blend_cells (cell INTEGER NOT NULL, vector TINYINT[] NOT NULL);
COMMENT ON TABLE _hierdb.blend_cells IS 'The centres of clusters of categories, for the search';

CREATE TABLE _hierdb.blend_embeddings AS FROM _hierdb.blend_prototypes;
COMMENT ON TABLE _hierdb.blend_embeddings IS
    'On a semantic model, the same prototypes made of sentence embeddings. SQL does not read them';

CREATE TABLE _hierdb.blend_embedding_cells AS FROM _hierdb.blend_cells;
COMMENT ON TABLE _hierdb.blend_embedding_cells IS 'Their cells';
