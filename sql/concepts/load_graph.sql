-- Replace the stored graph by work_pairs(first, second, value): concept, entity and count.
-- Ids follow the order of the phrases, so the order of the rows changes nothing.
TRUNCATE _hierdb.concepts;
TRUNCATE _hierdb.entities;
TRUNCATE _hierdb.concept_links;
TRUNCATE _hierdb.concept_similarities;

CREATE OR REPLACE TEMP MACRO work_numbered(names) AS TABLE
SELECT (dense_rank() OVER (ORDER BY phrase) - 1)::INTEGER AS id, name, phrase
FROM _hierdb.name_phrases(names);

CREATE OR REPLACE TEMP TABLE work_concepts AS
WITH _firsts AS (SELECT first AS text FROM work_pairs) FROM work_numbered('_firsts');

CREATE OR REPLACE TEMP TABLE work_entities AS
WITH _seconds AS (SELECT second AS text FROM work_pairs) FROM work_numbered('_seconds');

INSERT INTO _hierdb.concepts
SELECT id, arg_min(name, (length(name), name)), phrase FROM work_concepts GROUP BY ALL ORDER BY id;

INSERT INTO _hierdb.entities
SELECT id, arg_min(name, (length(name), name)), phrase FROM work_entities GROUP BY ALL ORDER BY id;

CREATE OR REPLACE TEMP TABLE work_links AS
SELECT concept.id AS concept_id, entity.id AS entity_id, value::BIGINT AS n
FROM work_pairs
JOIN work_concepts AS concept ON concept.name = first
JOIN work_entities AS entity ON entity.name = second;

DROP TABLE work_pairs;
DROP TABLE work_concepts;
DROP TABLE work_entities;

INSERT INTO _hierdb.concept_links
SELECT entity_id, concept_id, sum(n) FROM work_links GROUP BY ALL ORDER BY entity_id, concept_id;

DROP TABLE work_links;
