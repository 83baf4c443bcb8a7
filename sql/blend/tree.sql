-- The taxonomy with row i for category i. Ids that updates have freed keep an empty row.
SELECT
    coalesce(parent_id, -1) AS parent_id, coalesce(depth, 0) AS depth, path AS category, code
FROM (SELECT unnest(range(max(category_id) + 1)) AS category_id FROM _hierdb.categories)
LEFT JOIN _hierdb.categories USING (category_id)
ORDER BY category_id
