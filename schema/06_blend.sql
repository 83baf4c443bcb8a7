CREATE TABLE _hierdb.blend_features (
    feature_id INTEGER NOT NULL,
    kind TINYINT NOT NULL,
    feature VARCHAR NOT NULL,
    idf FLOAT NOT NULL,
    mass FLOAT NOT NULL,
    cutoff FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_features IS 'What the default method looks for in a text';
COMMENT ON COLUMN _hierdb.blend_features.kind IS '0: a stem, 1: two stems in a row, 2: a 4-gram';
COMMENT ON COLUMN _hierdb.blend_features.mass IS 'Its amount in all examples and names together';
COMMENT ON COLUMN _hierdb.blend_features.cutoff IS 'The least search weight on its short list';

CREATE TABLE _hierdb.blend_pieces (feature VARCHAR NOT NULL);
COMMENT ON TABLE _hierdb.blend_pieces IS 'The common stems, which are also looked for inside rarer words';

CREATE TABLE _hierdb.blend_weights (
    feature_id INTEGER NOT NULL,
    category_id INTEGER NOT NULL,
    shortlisted BOOLEAN NOT NULL,
    examples_share FLOAT NOT NULL,
    search FLOAT NOT NULL,
    learned FLOAT NOT NULL,
    cosine FLOAT NOT NULL,
    covered FLOAT NOT NULL,
    vote FLOAT NOT NULL,
    name_covered FLOAT NOT NULL,
    addition_covered FLOAT NOT NULL,
    path FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_weights IS 'What a feature adds to each signal of a category';
COMMENT ON COLUMN _hierdb.blend_weights.shortlisted IS
    'True for the feature''s best categories. Other rows serve only a search under a branch';
COMMENT ON COLUMN _hierdb.blend_weights.examples_share IS
    'How much of the feature''s presence is owed to examples, rather than to names';
COMMENT ON COLUMN _hierdb.blend_weights.learned IS 'What training added to the search weight';

CREATE TABLE _hierdb.blend_branch_weights (
    feature_id INTEGER NOT NULL,
    category_id INTEGER NOT NULL,
    cosine FLOAT NOT NULL,
    lift FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_branch_weights IS
    'What a feature adds to the signals of an inner node, with all that lies below it';

CREATE TABLE _hierdb.blend_categories (
    category_id INTEGER NOT NULL,
    relatives INTEGER[] NOT NULL,
    size FLOAT NOT NULL,
    depth FLOAT NOT NULL,
    parent_size FLOAT NOT NULL,
    size_below FLOAT NOT NULL,
    second_size FLOAT NOT NULL,
    top_size FLOAT NOT NULL,
    name_likeness FLOAT NOT NULL,
    usual_length FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.blend_categories IS 'The categories that the default method can answer with';
COMMENT ON COLUMN _hierdb.blend_categories.relatives IS
    'Its parent, grandparent, second level and top level, or -1 where it has none';
COMMENT ON COLUMN _hierdb.blend_categories.size IS
    'ln(1 + its documents). The depth and the sizes of branches are logarithms likewise';
COMMENT ON COLUMN _hierdb.blend_categories.name_likeness IS
    'The cosine of its examples and its name, on 4-grams';
COMMENT ON COLUMN _hierdb.blend_categories.usual_length IS 'Its examples'' mean ln(1 + words)';

CREATE TABLE _hierdb.blend_network (
    semantic BOOLEAN NOT NULL,
    unit INTEGER NOT NULL,
    bias DOUBLE NOT NULL,
    on_own DOUBLE[] NOT NULL,
    on_best DOUBLE[] NOT NULL,
    output DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.blend_network IS
    'score = sum over units of output * max(0, bias + on_own . signals + on_best . best signals)';
COMMENT ON COLUMN _hierdb.blend_network.semantic IS
    'True for the second network of a semantic model, which also sees the embedding. SQL uses the first';

CREATE TABLE _hierdb.blend_meanings (
    category_id INTEGER NOT NULL,
    centroid FLOAT[] NOT NULL,
    name FLOAT[] NOT NULL
);
COMMENT ON TABLE _hierdb.blend_meanings IS
    'On a semantic model, the embeddings of each category''s examples and of its name';
