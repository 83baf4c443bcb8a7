-- What is worked out from the graph and the documents.
CREATE TABLE IF NOT EXISTS _hierdb.entity_concepts (
    entity_id INTEGER NOT NULL,
    concept_id INTEGER NOT NULL,
    typicality DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.entity_concepts IS 'Each entity''s concepts with a typicality above beta';

CREATE TABLE IF NOT EXISTS _hierdb.entity_phrases (
    phrase_id INTEGER NOT NULL,
    phrase VARCHAR NOT NULL,
    stem VARCHAR NOT NULL
);
COMMENT ON TABLE _hierdb.entity_phrases IS 'What texts are searched for: the entities that kept a concept';
COMMENT ON COLUMN _hierdb.entity_phrases.phrase_id IS 'The entity_id';
COMMENT ON COLUMN _hierdb.entity_phrases.stem IS 'The phrase with its last word stemmed';

CREATE TABLE IF NOT EXISTS _hierdb.entity_starts (opening VARCHAR NOT NULL, longest INTEGER NOT NULL);
COMMENT ON TABLE _hierdb.entity_starts IS
    'How the entity_phrases of several words open, and the most words that open so';

CREATE TABLE IF NOT EXISTS _hierdb.concept_phrases AS FROM _hierdb.entity_phrases LIMIT 0;
COMMENT ON TABLE _hierdb.concept_phrases IS 'Like entity_phrases, for finding concepts in documents';

CREATE TABLE IF NOT EXISTS _hierdb.concept_starts AS FROM _hierdb.entity_starts LIMIT 0;
COMMENT ON TABLE _hierdb.concept_starts IS 'Like entity_starts, for concept_phrases';

CREATE TABLE IF NOT EXISTS _hierdb.concept_counts (
    category_id INTEGER NOT NULL,
    concept_id INTEGER NOT NULL,
    tf BIGINT NOT NULL,
    df BIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.concept_counts IS
    'How often a category''s own documents name a concept (tf), and how many of them do (df)';

CREATE TABLE IF NOT EXISTS _hierdb.near_concepts AS FROM _hierdb.concept_similarities LIMIT 0;
COMMENT ON TABLE _hierdb.near_concepts IS
    'The sim(k,k'') that linking used: concept_similarities, or else each concept''s nearest few';

CREATE TABLE IF NOT EXISTS _hierdb.category_concepts (
    category_id INTEGER NOT NULL,
    concept_id INTEGER NOT NULL,
    weight DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.category_concepts IS
    'A category''s concept vector, merged upwards, as it was when the entities were linked';

CREATE TABLE IF NOT EXISTS _hierdb.entity_links (
    entity_id INTEGER NOT NULL,
    category_id INTEGER NOT NULL,
    relevance FLOAT NOT NULL,
    weight DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.entity_links IS 'Each entity''s best categories';
COMMENT ON COLUMN _hierdb.entity_links.relevance IS 'rel(c,e): how alike their concepts are';
COMMENT ON COLUMN _hierdb.entity_links.weight IS 'Its share in the softmax of rel over all categories';

CREATE TABLE IF NOT EXISTS _hierdb.entity_norms (category_id INTEGER NOT NULL, norm DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.entity_norms IS 'The length of a category''s vector of entity_links';
