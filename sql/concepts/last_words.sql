-- The words that need a stem: the last one of each concept, and of each entity that kept a concept.
CREATE OR REPLACE TEMP VIEW work_kept_entities AS
FROM _hierdb.entities SEMI JOIN _hierdb.entity_concepts USING (entity_id);

CREATE OR REPLACE TEMP VIEW work_last_words AS
SELECT DISTINCT split_part(phrase, ' ', -1) AS word
FROM (SELECT phrase FROM _hierdb.concepts UNION ALL SELECT phrase FROM work_kept_entities);
