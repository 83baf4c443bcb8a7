CREATE OR REPLACE TABLE _hierdb.centroid_terms (term VARCHAR NOT NULL, idf DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.centroid_terms IS 'Each term''s inverse document frequency';

CREATE OR REPLACE TABLE _hierdb.centroids (
    term VARCHAR NOT NULL,
    node_id INTEGER NOT NULL,
    weight DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.centroids IS
    'A category''s mean tf-idf vector, merged with those of its descendants';

CREATE OR REPLACE TABLE _hierdb.centroid_products (
    category_id INTEGER NOT NULL,
    parent_id INTEGER,
    own_square DOUBLE NOT NULL,
    with_parent DOUBLE NOT NULL,
    parent_square DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.centroid_products IS
    'For each possible answer, the dot products that give the length of its centroid plus any share of its parent''s';
