-- The path whose spelling, or whose last name's, is nearest to $typed.
SELECT path
FROM _hierdb.categories
ORDER BY
    greatest(
        jaro_similarity(lower(path), lower(left($typed, 500))),
        jaro_similarity(lower(name), lower(left($typed, 500)))
    ) DESC,
    category_id
LIMIT 1;
