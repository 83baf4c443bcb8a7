CREATE TABLE _hierdb.categories (
    category_id INTEGER NOT NULL,
    parent_id INTEGER,
    depth INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    names VARCHAR[] NOT NULL,
    lineage INTEGER[] NOT NULL,
    listed BOOLEAN NOT NULL,
    code VARCHAR,
    description VARCHAR,
    aliases VARCHAR[],
    uri VARCHAR
);
COMMENT ON TABLE _hierdb.categories IS 'Every node of the taxonomy, inner nodes included';
COMMENT ON COLUMN _hierdb.categories.category_id IS
    'Breaks ties. A build or refit numbers the categories from 0, in path order';
COMMENT ON COLUMN _hierdb.categories.depth IS '1 for the top level';
COMMENT ON COLUMN _hierdb.categories.path IS 'The names from the top down, joined by " > "';
COMMENT ON COLUMN _hierdb.categories.lineage IS 'The ids from the top down, ending with its own';
COMMENT ON COLUMN _hierdb.categories.listed IS
    'True if a taxonomy file names it, so that it can be an answer without examples';
COMMENT ON COLUMN _hierdb.categories.uri IS 'Of a SKOS concept. Examples may use it as their label';

CREATE TABLE _hierdb.documents (
    category_id INTEGER NOT NULL,
    text VARCHAR NOT NULL,
    weight FLOAT NOT NULL,
    fingerprint UBIGINT NOT NULL
);
COMMENT ON TABLE _hierdb.documents IS 'The training examples: each distinct (text, category) once';
COMMENT ON COLUMN _hierdb.documents.weight IS 'How many rows gave it, or the sum of their weights';
COMMENT ON COLUMN _hierdb.documents.fingerprint IS
    'Equal for texts that differ only in case, accents or spacing. It picks a text''s fold';

CREATE TABLE _hierdb.set_aside (key VARCHAR NOT NULL, text VARCHAR NOT NULL, weight FLOAT NOT NULL);
COMMENT ON TABLE _hierdb.set_aside IS
    'Documents whose category a later taxonomy dropped. They count again if its path comes back';
COMMENT ON COLUMN _hierdb.set_aside.key IS 'The names from the top down, joined by chr(31)';
