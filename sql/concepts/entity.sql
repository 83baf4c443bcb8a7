-- The entity that $typed spells, or else inflects, with its typical concepts and its categories.
WITH _typed AS MATERIALIZED (SELECT 0 AS text_id, $typed::VARCHAR AS text),
spelled AS (SELECT phrase FROM _hierdb.name_phrases('_typed')),
readings AS (
    SELECT entity_id, name, phrase FROM _hierdb.entities SEMI JOIN spelled USING (phrase)
    UNION ALL
    SELECT entity_id, name, phrase
    FROM _hierdb.entities
    SEMI JOIN _hierdb.text_entities('_typed') USING (entity_id)
    WHERE len(string_split(phrase, ' ')) = len(string_split((FROM spelled), ' '))
),
found AS MATERIALIZED (
    SELECT entity_id, name FROM readings ORDER BY phrase <> (FROM spelled) LIMIT 1
)
SELECT
    name,
    (
        SELECT list((name, round(typicality, 6)) ORDER BY typicality DESC, concept_id)
        FROM _hierdb.entity_concepts
        JOIN _hierdb.concepts USING (concept_id)
        WHERE entity_id = (SELECT entity_id FROM found)
    ) AS concepts,
    (
        SELECT list((path, round(weight, 6)) ORDER BY round(weight, 9) DESC, category_id)
        FROM _hierdb.entity_links
        JOIN _hierdb.categories USING (category_id)
        WHERE entity_id = (SELECT entity_id FROM found)
    ) AS categories
FROM found;
