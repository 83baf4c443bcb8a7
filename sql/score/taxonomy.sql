-- A path as the stages pass it on: names joined by a character that no name can hold.
CREATE OR REPLACE MACRO _hierdb.key(path_names) AS array_to_string(path_names, chr(31));

-- The categories at and below a path; nothing if the path is NULL.
CREATE OR REPLACE MACRO _hierdb.branch(under) AS TABLE
SELECT category_id
FROM _hierdb.categories
WHERE under IS NOT NULL AND (path = under OR starts_with(path, under || ' > '));
