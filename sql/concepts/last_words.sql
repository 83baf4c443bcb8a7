-- The words that need a stem: the last one of each concept, and of each entity that kept a concept.
CREATE OR REPLACE TEMP VIEW work_kept_entities AS
FROM _hierdb.entities SEMI JOIN _hierdb.entity_concepts USING (entity_id);

CREATE OR REPLACE TEMP VIEW work_last_words AS
WITH named AS NOT MATERIALIZED (
    SELECT name, phrase FROM _hierdb.concepts UNION ALL SELECT name, phrase FROM work_kept_entities
),
_accented AS (SELECT 0 AS text_id, name AS text FROM named WHERE strlen(name) > length(name)),
spellings AS (
    SELECT _hierdb.unaccented(words[-1]) AS word, max(words[-1]) AS spelling
    FROM _hierdb.text_spellings('_accented')
    GROUP BY word
)
SELECT word, coalesce(spelling, word) AS spelling
FROM (SELECT DISTINCT split_part(phrase, ' ', -1) AS word FROM named)
LEFT JOIN spellings USING (word);
