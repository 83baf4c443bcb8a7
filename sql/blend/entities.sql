-- The entity signal of work_entity_texts, numbered within each text.
SELECT
    text_id, category_id, value,
    row_number() OVER (PARTITION BY text_id ORDER BY category_id) - 1 AS place
FROM _hierdb.entity_signal('work_entity_texts', $under::VARCHAR)
SEMI JOIN _hierdb.blend_categories USING (category_id);
