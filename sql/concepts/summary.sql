-- How large the graph is, and how much of it reached a category.
SELECT
    (SELECT count(*) FROM _hierdb.concept_links) AS pairs,
    (SELECT count(*) FROM _hierdb.concepts) AS concepts,
    (SELECT count(*) FROM _hierdb.entities) AS entities,
    (SELECT count(*) FROM _hierdb.entity_phrases) AS typical,
    (SELECT count(DISTINCT entity_id) FROM _hierdb.entity_links) AS linked;
