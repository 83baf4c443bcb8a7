-- Everything of hierdb's lives in this schema, so the rest of the file is free for your own tables.
CREATE SCHEMA _hierdb;

CREATE TABLE _hierdb.settings (name VARCHAR NOT NULL, value VARCHAR NOT NULL);
COMMENT ON TABLE _hierdb.settings IS
    'Facts about this file: format_version, language, and the model_id that ties its macros to it';

CREATE TABLE _hierdb.parameters (
    method VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    value VARCHAR NOT NULL
);
COMMENT ON TABLE _hierdb.parameters IS
    'Each prepared method''s parameters. They are the defaults of its macros; change them with refit';
