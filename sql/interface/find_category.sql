-- The paths that $typed spells best: exactly, else as a code, else but for case and spacing.
WITH matches AS (
    SELECT
        path,
        CASE
            WHEN path = $typed THEN 1
            WHEN code = trim($typed) THEN 2
            WHEN replace(lower(path), ' ', '') = replace(lower(nfc_normalize(left($typed, 20000))), ' ', '') THEN 3
        END AS looseness
    FROM _hierdb.categories
)
SELECT DISTINCT path FROM matches WHERE looseness = (SELECT min(looseness) FROM matches) ORDER BY path;
