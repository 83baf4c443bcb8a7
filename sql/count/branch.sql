-- The categories at and below $path, each with the path that it has once $path is the key $target.
SELECT
    below.category_id,
    _hierdb.key(below.names) AS old_key,
    ($target || substring(old_key, length(_hierdb.key(root.names)) + 1))::VARCHAR AS key
FROM (FROM _hierdb.categories WHERE path = $path QUALIFY category_id = min(category_id) OVER ()) AS root
JOIN _hierdb.categories AS below ON list_contains(below.lineage, root.category_id);
