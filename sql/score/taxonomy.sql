-- A path as the stages pass it on: names joined by a character that no name can hold.
CREATE OR REPLACE MACRO _hierdb.key(path_names) AS array_to_string(path_names, chr(31));

-- The path that is given, or else the paths with that code.
CREATE OR REPLACE MACRO _hierdb.named_paths(under) AS TABLE
SELECT DISTINCT path
FROM (
    SELECT path, path = CAST(under AS VARCHAR) AS is_path
    FROM _hierdb.categories
    WHERE is_path OR code = trim(CAST(under AS VARCHAR))
)
QUALIFY is_path = bool_or(is_path) OVER ();

-- The categories at and below a path or a code; nothing for NULL.
CREATE OR REPLACE MACRO _hierdb.branch(under) AS TABLE
SELECT category_id
FROM _hierdb.categories, (SELECT min(path) AS root FROM _hierdb.named_paths(under))
WHERE under IS NOT NULL AND (path = root OR starts_with(path, root || ' > '));
