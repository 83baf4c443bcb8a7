-- The categories whose code starts with $typed, or whose path and aliases hold all of its words.
WITH asked AS (SELECT trim(strip_accents(lower($typed))) AS typed),
folded AS (
    SELECT
        category_id, path, lower(code) AS code, strip_accents(lower(name)) AS name,
        strip_accents(lower(concat_ws(' ', path, array_to_string(aliases, ' ')))) AS words
    FROM _hierdb.categories
    WHERE path <> '(nowhere)'
)
SELECT category_id
FROM folded, asked
WHERE starts_with(code, typed)
    OR list_bool_and([contains(words, word) FOR word IN string_split(typed, ' ')])
ORDER BY
    typed IN (name, coalesce(code, name)) DESC,
    starts_with(name, typed) DESC,
    contains(name, typed) DESC,
    length(path),
    path
LIMIT $rows
