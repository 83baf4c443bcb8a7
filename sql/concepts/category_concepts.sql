-- Find the concepts in the documents, or in the paths, and make the categories' vectors of them.
CREATE OR REPLACE TEMP TABLE work_texts AS FROM _hierdb.category_texts();

CREATE OR REPLACE TEMP TABLE work_linkable AS SELECT DISTINCT category_id FROM work_texts;

CREATE OR REPLACE TEMP TABLE work_searched AS
FROM work_texts WHERE $weighting <> 'path'
UNION ALL
SELECT row_number() OVER (), category_id, text
FROM (SELECT category_id, unnest(names) AS text FROM _hierdb.categories)
WHERE $weighting = 'path';

DROP TABLE work_texts;

TRUNCATE _hierdb.concept_counts;
INSERT INTO _hierdb.concept_counts FROM _hierdb.count_concepts('work_searched') ORDER BY ALL;

DROP TABLE work_searched;

TRUNCATE _hierdb.category_concepts;
INSERT INTO _hierdb.category_concepts
FROM _hierdb.concept_vectors('_hierdb.concept_counts', 'work_linkable', $weighting, $alpha)
ORDER BY ALL;
