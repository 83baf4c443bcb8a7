-- The entity signal from the tables that held_out.sql made, numbered within each text.
SELECT
    text_id, category_id, value,
    row_number() OVER (PARTITION BY text_id ORDER BY category_id) - 1 AS place
FROM _hierdb.strongest_links('work_new_entities', 'work_entity_links', NULL);
