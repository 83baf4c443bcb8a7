CREATE TABLE _hierdb.words (word VARCHAR NOT NULL, term VARCHAR NOT NULL, n BIGINT NOT NULL);
COMMENT ON TABLE _hierdb.words IS
    'Each word of the documents and the taxonomy with its stem, so that SQL needs no stemmer';
COMMENT ON COLUMN _hierdb.words.n IS 'Occurrences in the documents';

CREATE TABLE _hierdb.stop_words (word VARCHAR NOT NULL);
COMMENT ON TABLE _hierdb.stop_words IS 'Words that the term counts leave out';

CREATE TABLE _hierdb.endings (ending VARCHAR NOT NULL);
COMMENT ON TABLE _hierdb.endings IS
    'Inflections: an unseen word that is a known stem plus one of these counts as that stem';
