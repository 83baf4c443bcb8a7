-- Give the documents that are set aside at or below the key $root the key $target in its place.
-- If that is NULL, delete them.
CREATE OR REPLACE TEMP TABLE work_set_aside AS
SELECT
    if(
        starts_with(key || chr(31), $root || chr(31)),
        $target::VARCHAR || substring(key, length($root) + 1),
        key
    ) AS key,
    text,
    weight
FROM _hierdb.set_aside;

TRUNCATE _hierdb.set_aside;
INSERT INTO _hierdb.set_aside
SELECT key, text, sum(weight) FROM work_set_aside WHERE key IS NOT NULL GROUP BY key, text;
