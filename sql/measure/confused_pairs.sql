-- The pairs of categories whose texts are most often taken for each other's.
-- A text that is filed under both is no such mistake.
WITH filed AS (
    SELECT text, path AS suggestion FROM _hierdb.documents JOIN _hierdb.categories USING (category_id)
),
pairs AS (
    SELECT
        least(category, suggestion) AS one,
        greatest(category, suggestion) AS other,
        count(*) AS mistakes,
        first(text ORDER BY confidence DESC, text) AS example
    FROM work_misses
    ANTI JOIN filed USING (text, suggestion)
    GROUP BY one, other
),
sizes AS (
    SELECT path, sum(documents)::BIGINT AS documents
    FROM _hierdb.category_sizes
    JOIN _hierdb.categories USING (category_id)
    GROUP BY path
)
SELECT
    one AS category,
    other AS confused_with,
    mistakes,
    coalesce(ones.documents, 0) + coalesce(others.documents, 0) AS documents,
    left(example, 200) AS example
FROM pairs
LEFT JOIN sizes AS ones ON ones.path = one
LEFT JOIN sizes AS others ON others.path = other
ORDER BY mistakes DESC, documents, category, confused_with
LIMIT $k;
