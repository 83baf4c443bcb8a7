-- The sizes that `info` shows.
SELECT
    (SELECT coalesce(sum(documents), 0) FROM _hierdb.category_sizes) AS documents,
    count(*) AS categories,
    (SELECT count(*) FROM _hierdb.category_sizes) AS categories_with_documents,
    count(*) FILTER (depth = 1) AS top_level_categories,
    max(depth) AS depth,
    (SELECT count(*) FROM _hierdb.terms) AS terms,
    (SELECT count(*) FROM _hierdb.set_aside) AS documents_set_aside
FROM _hierdb.categories
WHERE path <> '(nowhere)';
