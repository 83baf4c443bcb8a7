-- Make the concepts and the kept entities searchable, with work_stems(word, stem) for last words.
CREATE OR REPLACE TEMP MACRO work_stemmed(named) AS TABLE
SELECT * EXCLUDE (word, stem), left(phrase, -length(word)) || _hierdb.unaccented(stem) AS stem
FROM query_table(named)
JOIN work_stems ON word = split_part(phrase, ' ', -1);

TRUNCATE _hierdb.entity_phrases;
INSERT INTO _hierdb.entity_phrases
SELECT entity_id, phrase, stem FROM work_stemmed('work_kept_entities') ORDER BY entity_id;

TRUNCATE _hierdb.entity_starts;
INSERT INTO _hierdb.entity_starts FROM _hierdb.phrase_starts('_hierdb.entity_phrases') ORDER BY ALL;

TRUNCATE _hierdb.concept_phrases;
INSERT INTO _hierdb.concept_phrases
SELECT concept_id, phrase, stem FROM work_stemmed('_hierdb.concepts') ORDER BY concept_id;

TRUNCATE _hierdb.concept_starts;
INSERT INTO _hierdb.concept_starts FROM _hierdb.phrase_starts('_hierdb.concept_phrases') ORDER BY ALL;
