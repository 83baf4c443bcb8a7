-- A text's entities, and what the default method takes from them.

-- -> (text_id, entity_id, n, run), where run is how the text spells the entity.
CREATE OR REPLACE MACRO _hierdb.text_entities(texts) AS TABLE
SELECT text_id, phrase_id AS entity_id, n, run
FROM _hierdb.longest_matches(texts, '_hierdb.entity_phrases', '_hierdb.entity_starts');

-- -> (text_id, entity_id, text_length): the entities with a word that the model lacks, or whose term
-- is in forgotten(term). Of all other words, the examples say more than a graph does.
CREATE OR REPLACE MACRO _hierdb.new_entities(texts, forgotten) AS TABLE
WITH _entity_words AS MATERIALIZED (
    FROM (
        SELECT text_id, entity_id, unnest(string_split(run, ' ')) AS word
        FROM _hierdb.text_entities(texts)
    )
    ANTI JOIN _hierdb.stop_words USING (word)
)
SELECT DISTINCT text_id, entity_id, len(words) AS text_length
FROM _entity_words
JOIN _hierdb.text_words(texts) USING (text_id)
ANTI JOIN (
    FROM _hierdb.word_terms('_entity_words') ANTI JOIN query_table(forgotten) USING (term)
) USING (word);

CREATE OR REPLACE MACRO _hierdb.links_of_a_text() AS 5;

-- A text's few categories with the strongest link to one of its entities. The fourth root makes a
-- weak link count for nearly as much as a strong one, and an entity counts for less in a longer
-- text. Both suit held-out texts best.
--
-- found, as new_entities gives it, and links(entity_id, category_id, relevance)
--     -> (text_id, category_id, value)
CREATE OR REPLACE MACRO _hierdb.strongest_links(found, links, under) AS TABLE
SELECT text_id, category_id, max(relevance)::DOUBLE ^ 0.25 / max(text_length) AS value
FROM query_table(found)
JOIN query_table(links) USING (entity_id)
WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
GROUP BY text_id, category_id
QUALIFY row_number() OVER (PARTITION BY text_id ORDER BY value DESC, category_id)
    <= _hierdb.links_of_a_text();

-- The default method's signal, and a source of its candidates.
CREATE OR REPLACE MACRO _hierdb.entity_signal(texts, under) AS TABLE
WITH _nothing AS (SELECT '' AS term WHERE false),
_new_entities AS (FROM _hierdb.new_entities(texts, '_nothing')),
_links AS (FROM _hierdb.entity_links SEMI JOIN _hierdb.blend_categories USING (category_id))
FROM _hierdb.strongest_links('_new_entities', '_links', under);
