-- The entities in $text, the most frequent first, each with the paths that it is linked to.
WITH _typed AS MATERIALIZED (SELECT 0 AS text_id, $text::VARCHAR AS text)
SELECT entities.name, list(path)
FROM _hierdb.text_entities('_typed')
JOIN _hierdb.entities USING (entity_id)
LEFT JOIN _hierdb.entity_links USING (entity_id)
LEFT JOIN _hierdb.categories USING (category_id)
GROUP BY entities.name, n
ORDER BY n DESC, entities.name;
