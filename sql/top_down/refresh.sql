-- Close the routes to categories that are gone or empty. The SVMs keep their own copy of the tree,
-- so a moved category is still found.
DELETE FROM _hierdb.top_down_routes
WHERE category_id NOT IN (SELECT category_id FROM _hierdb.category_sizes);

-- How many categories no route leads to.
SELECT count(*)
FROM _hierdb.category_sizes
ANTI JOIN _hierdb.top_down_routes USING (category_id)
WHERE length > 0;
