-- The concept graph as `enrich` loaded it. Names that spell the same words are one name.
CREATE TABLE IF NOT EXISTS _hierdb.concepts (
    concept_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    phrase VARCHAR NOT NULL
);
COMMENT ON TABLE _hierdb.concepts IS 'The graph''s classes, such as smartphone';
COMMENT ON COLUMN _hierdb.concepts.phrase IS 'The name''s words, spelled as texts are';

CREATE TABLE IF NOT EXISTS _hierdb.entities (
    entity_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    phrase VARCHAR NOT NULL
);
COMMENT ON TABLE _hierdb.entities IS 'The graph''s instances, such as Galaxy Nexus';
COMMENT ON COLUMN _hierdb.entities.phrase IS 'The name''s words, spelled as texts are';

CREATE TABLE IF NOT EXISTS _hierdb.concept_links (
    entity_id INTEGER NOT NULL,
    concept_id INTEGER NOT NULL,
    n BIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.concept_links IS 'n(k,e): how often an entity was seen to be a concept';

CREATE TABLE IF NOT EXISTS _hierdb.concept_similarities (
    concept_id INTEGER NOT NULL,
    other_id INTEGER NOT NULL,
    similarity DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.concept_similarities IS
    'sim(k,k'') from a similarity file, in both directions. If empty, the graph''s cosines stand in';
