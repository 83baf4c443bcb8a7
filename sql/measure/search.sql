-- The categories whose code starts with $typed, or whose path and aliases hold all of its words,
-- the closest first. work_stems(word, stem) has those words. One counts as part of any word, or as
-- a whole word with its stem. is_named says whether the category's own name or code took part.
WITH forms AS (
    SELECT asked.word, coalesce(list(known.word) FILTER (known.word <> asked.word), []) AS others
    FROM (SELECT DISTINCT word, strip_accents(stem) AS stem FROM work_stems) AS asked
    LEFT JOIN _hierdb.words AS known ON strip_accents(term) = stem
    GROUP BY asked.word
),
asked AS (
    SELECT trim(strip_accents(lower($typed))) AS typed, list(forms) AS wanted FROM forms
),
folded AS (
    SELECT
        category_id, path, lower(code) AS code, strip_accents(lower(name)) AS name,
        strip_accents(lower(concat_ws(' ', path, array_to_string(aliases, ' ')))) AS whole
    FROM _hierdb.categories
    WHERE path <> '(nowhere)'
),
-- Splitting into words is slow, so it waits for the few that have the letters.
possible AS MATERIALIZED (
    SELECT *, coalesce(starts_with(code, typed), false) AS by_code
    FROM folded, asked
    WHERE by_code OR list_bool_and([
        list_bool_or([contains(whole, form) FOR form IN list_append(w.others, w.word)]) FOR w IN wanted
    ])
),
held AS (
    SELECT
        *,
        [contains(name, w.word) OR string_split_regex(name, '\PL') && w.others FOR w IN wanted] AS in_name,
        [contains(whole, w.word) OR string_split_regex(whole, '\PL') && w.others FOR w IN wanted] AS in_whole
    FROM possible
)
SELECT category_id, by_code OR list_bool_or(in_name) AS is_named
FROM held
WHERE by_code OR list_bool_and(in_whole)
ORDER BY
    typed IN (name, coalesce(code, name)) DESC,
    starts_with(name, typed) DESC,
    list_bool_and(in_name) DESC,
    length(path),
    path
