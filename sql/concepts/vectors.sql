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

-- texts(text_id, category_id, text) -> (category_id, concept_id, tf, df)
CREATE OR REPLACE MACRO _hierdb.count_concepts(texts) AS TABLE
SELECT category_id, phrase_id AS concept_id, sum(n) AS tf, count(*) AS df
FROM _hierdb.longest_matches(texts, '_hierdb.concept_phrases', '_hierdb.concept_starts')
JOIN query_table(texts) USING (text_id)
GROUP BY category_id, phrase_id;

-- Such counts -> (category_id, concept_id, weight), for the categories of answers(category_id).
CREATE OR REPLACE MACRO _hierdb.concept_vectors(counts, answers, weighting, alpha) AS TABLE
WITH _in_graph AS (
    SELECT concept_id, count(*) AS df_pro
    FROM _hierdb.concept_links
    SEMI JOIN query_table(counts) USING (concept_id)
    GROUP BY concept_id
),
_own AS (
    SELECT
        category_id, concept_id, tf,
        tf / ln(1 + sum(df) OVER (PARTITION BY concept_id)) AS cw_odp,
        tf / ln(1 + df_pro) AS cw_pro
    FROM query_table(counts)
    JOIN _in_graph USING (concept_id)
)
SELECT
    node_id AS category_id, concept_id,
    sum(share * CASE
        WHEN weighting = 'tfidf' THEN cw_odp * ln(1 + cw_odp) * cw_pro * ln(1 + cw_pro) ELSE tf
    END)
        AS weight
FROM _own
JOIN _hierdb.merge_shares(alpha) USING (category_id)
WHERE node_id IN (SELECT category_id FROM query_table(answers))
GROUP BY node_id, concept_id;
