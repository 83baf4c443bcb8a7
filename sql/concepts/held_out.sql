-- What linking needs, had the documents work_held_out(text_id, category_id, text) never been seen.
-- The categories left to link to are in work_answerable(category_id).
CREATE OR REPLACE TEMP TABLE work_linkable AS FROM work_answerable;

-- The terms that only those documents hold.
CREATE OR REPLACE TEMP TABLE work_forgotten AS
SELECT term
FROM (
    SELECT term, n FROM _hierdb.term_counts
    UNION ALL
    SELECT term, n FROM _hierdb.label_terms
    UNION ALL
    SELECT term, -n FROM _hierdb.text_terms('work_held_out')
)
GROUP BY term
HAVING sum(n) = 0;

CREATE OR REPLACE TEMP TABLE work_new_entities AS
FROM _hierdb.new_entities('work_held_out', 'work_forgotten');

CREATE OR REPLACE TEMP TABLE work_concept_counts AS
SELECT category_id, concept_id, sum(tf) AS tf, sum(df) AS df
FROM (
    FROM _hierdb.concept_counts
    UNION ALL
    SELECT category_id, concept_id, -tf, -df
    FROM _hierdb.count_concepts('work_held_out')
    WHERE $weighting <> 'path'
)
GROUP BY category_id, concept_id
HAVING sum(df) > 0;

CREATE OR REPLACE TEMP TABLE work_category_concepts AS
FROM _hierdb.concept_vectors('work_concept_counts', 'work_linkable', $weighting, $alpha);

CREATE OR REPLACE TEMP TABLE work_entity_concepts AS
FROM _hierdb.entity_concepts SEMI JOIN work_new_entities USING (entity_id);

CREATE OR REPLACE TEMP TABLE work_entity_links AS FROM _hierdb.entity_links LIMIT 0;
