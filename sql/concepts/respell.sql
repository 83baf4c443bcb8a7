-- Split the names of a graph that an older format holds into words as texts now are.
UPDATE _hierdb.concepts SET phrase = spelled.phrase
FROM (
    WITH _given AS (SELECT name AS text FROM _hierdb.concepts) FROM _hierdb.name_phrases('_given')
) AS spelled
WHERE spelled.name = concepts.name AND spelled.phrase <> concepts.phrase;

UPDATE _hierdb.entities SET phrase = spelled.phrase
FROM (
    WITH _given AS (SELECT name AS text FROM _hierdb.entities) FROM _hierdb.name_phrases('_given')
) AS spelled
WHERE spelled.name = entities.name AND spelled.phrase <> entities.phrase;
