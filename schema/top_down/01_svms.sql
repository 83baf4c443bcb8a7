CREATE OR REPLACE TABLE _hierdb.top_down_routes (
    category_id INTEGER NOT NULL,
    fork_id INTEGER NOT NULL,
    class_id INTEGER NOT NULL
);
COMMENT ON TABLE _hierdb.top_down_routes IS
    'The choices that lead to each category, in the tree as it was when the SVMs were trained';
COMMENT ON COLUMN _hierdb.top_down_routes.fork_id IS 'The node that chooses; -1 is the root';
COMMENT ON COLUMN _hierdb.top_down_routes.class_id IS 'A child, or the node itself for "stop here"';

CREATE OR REPLACE TABLE _hierdb.top_down_idfs (term VARCHAR NOT NULL, idf DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.top_down_idfs IS 'Each term''s idf over the documents that trained the SVMs';

CREATE OR REPLACE TABLE _hierdb.top_down_weights (
    term VARCHAR NOT NULL,
    fork_id INTEGER NOT NULL,
    class_id INTEGER NOT NULL,
    weight FLOAT NOT NULL
);
COMMENT ON TABLE _hierdb.top_down_weights IS
    'The linear SVM of each class of each fork. Every class has a bias, under the empty term';
