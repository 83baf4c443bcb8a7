-- Store work_pairs(first, second, value) as similarities of concepts, and count the rows that name
-- one which the graph lacks. A pair holds in both directions; of two values the greater wins.
CREATE OR REPLACE TEMP TABLE work_similarities AS
WITH _both AS (SELECT unnest([first, second]) AS text FROM work_pairs),
known AS (
    SELECT spelled.name, concept_id
    FROM _hierdb.name_phrases('_both') AS spelled
    JOIN _hierdb.concepts USING (phrase)
)
SELECT [one.concept_id, other.concept_id] AS ids, value
FROM work_pairs
JOIN known AS one ON one.name = first
JOIN known AS other ON other.name = second;

INSERT INTO _hierdb.concept_similarities
SELECT concept_id, other_id, max(value)
FROM (SELECT unnest(ids) AS concept_id, unnest([ids[2], ids[1]]) AS other_id, value FROM work_similarities)
GROUP BY ALL
ORDER BY ALL;

SELECT count(*) AS stored, (SELECT count(*) FROM work_pairs) - count(*) AS unknown
FROM work_similarities;
