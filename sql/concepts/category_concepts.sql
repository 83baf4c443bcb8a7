-- Each category's concept vector. With tf a concept's count in the category's documents:
--
--     tfidf:  cw_odp * ln(1 + cw_odp) * cw_pro * ln(1 + cw_pro)
--             cw_odp = tf / ln(1 + df_odp),    cw_pro = tf / ln(1 + df_pro)
--     tf:     tf alone
--     path:   the concept's count in the names along the category's path
--
-- df_odp counts the documents that hold the concept. df_pro counts its entities, since a graph has
-- no document counts. Each `1 +` is ours: Jun et al. divide by zero at df = 1, and go negative
-- below cw = 1. The vectors are then merged upwards; see merge_shares.
CREATE OR REPLACE TEMP TABLE work_texts AS FROM _hierdb.category_texts();

CREATE OR REPLACE TEMP TABLE work_searched AS
FROM work_texts WHERE $weighting <> 'path'
UNION ALL
SELECT row_number() OVER (), category_id, text
FROM (SELECT category_id, unnest(names) AS text FROM _hierdb.categories)
WHERE $weighting = 'path';

CREATE OR REPLACE TEMP TABLE work_concept_counts AS
SELECT category_id, phrase_id AS concept_id, sum(n) AS tf, count(*) AS df
FROM _hierdb.longest_matches('work_searched', 'work_concept_phrases', 'work_concept_starts')
JOIN work_searched USING (text_id)
GROUP BY ALL;

TRUNCATE _hierdb.category_concepts;
INSERT INTO _hierdb.category_concepts
WITH in_graph AS (
    SELECT concept_id, count(*) AS df_pro FROM _hierdb.concept_links GROUP BY concept_id
),
own AS (
    SELECT
        category_id, concept_id, tf,
        tf / ln(1 + sum(df) OVER (PARTITION BY concept_id)) AS cw_odp,
        tf / ln(1 + df_pro) AS cw_pro
    FROM work_concept_counts
    JOIN in_graph USING (concept_id)
)
SELECT
    node_id, concept_id,
    sum(share * if($weighting = 'tfidf', cw_odp * ln(1 + cw_odp) * cw_pro * ln(1 + cw_pro), tf))
FROM own
JOIN _hierdb.merge_shares($alpha) USING (category_id)
WHERE node_id IN (SELECT category_id FROM work_texts)
GROUP BY node_id, concept_id
ORDER BY node_id, concept_id;

DROP TABLE work_searched;
DROP TABLE work_concept_counts;
