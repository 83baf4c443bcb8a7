-- Start a change. A build is a change to an empty model.

-- Each document that is added (+1), taken away (-1) or given another weight (0).
CREATE OR REPLACE TEMP TABLE work_changes (category_id INTEGER, text VARCHAR, sign INTEGER);

CREATE OR REPLACE TEMP TABLE work_old_categories AS FROM _hierdb.categories;

CREATE OR REPLACE TEMP TABLE work_old_set_aside AS FROM _hierdb.set_aside;

CREATE OR REPLACE TEMP TABLE work_old_sample AS FROM _hierdb.calibration_sample;

-- The categories that are on their way to another path; see moves.sql.
CREATE OR REPLACE TEMP TABLE work_moving (
    category_id INTEGER,
    key VARCHAR,
    listed BOOLEAN,
    code VARCHAR,
    uri VARCHAR,
    description VARCHAR,
    aliases VARCHAR[]
);
