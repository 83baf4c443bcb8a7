CREATE TABLE _hierdb.top_updates (
    term VARCHAR NOT NULL,
    top_id INTEGER NOT NULL,
    change DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.top_updates IS
    'What TCLM training added to or took from top_counts, for the aggressive method';

CREATE TABLE _hierdb.updated_top_lengths (top_id INTEGER NOT NULL, length DOUBLE NOT NULL);
COMMENT ON TABLE _hierdb.updated_top_lengths IS 'The sum of a top level''s counts after top_updates';

CREATE TABLE _hierdb.back_off (
    depth INTEGER NOT NULL,
    reach DOUBLE NOT NULL,
    least_found DOUBLE NOT NULL
);
COMMENT ON TABLE _hierdb.back_off IS
    'How often an answer that no candidate holds still lies in the candidates'' branch at a depth';
COMMENT ON COLUMN _hierdb.back_off.least_found IS
    'That holds only for a text whose candidates'' confidences add up to this';
