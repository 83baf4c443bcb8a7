-- The default method's candidates: the categories with the greatest sum of unit * search weight.

-- The weights of the features in query. A search under a branch reads past the short lists.
CREATE OR REPLACE MACRO _hierdb.blend_postings(query, under) AS TABLE
FROM _hierdb.blend_weights
SEMI JOIN query_table(query) USING (feature_id)
WHERE CASE WHEN under IS NULL THEN shortlisted ELSE category_id IN (FROM _hierdb.branch(under)) END;

-- The number asked for, or for 0 one that grows slowly with the taxonomy: 12 to 32, or 36 to 48 in
-- a multi-label model.
CREATE OR REPLACE MACRO _hierdb.candidate_count(asked, categories) AS coalesce(nullif(asked, 0), CASE
    WHEN _hierdb.is_multi_label() THEN least(48, greatest(36, round(6 * categories ^ 0.25)))
    ELSE least(32, greatest(12, round(2 * categories ^ 0.25)))
END)::INTEGER;

CREATE OR REPLACE MACRO _hierdb.wanted_candidates(asked) AS TABLE
SELECT _hierdb.candidate_count(asked, count(*)) AS wanted FROM _hierdb.blend_categories;

-- The features that earn their rows in the search: a feature promises its greatest weight, and
-- its share of the text's promise must reach its share of a budget of rows. That drops two thirds
-- of the rows and hardly a right candidate. The signals still use every feature: without vectors,
-- long texts would lose 3 points.
CREATE OR REPLACE MACRO _hierdb.searched_features(query, postings, under) AS TABLE
WITH _lists AS (
    SELECT feature_id, max(search) AS peak, count(*) AS length
    FROM query_table(postings)
    GROUP BY feature_id
)
SELECT text_id, feature_id, unit
FROM query_table(query)
JOIN _lists USING (feature_id)
WINDOW text AS (PARTITION BY text_id)
QUALIFY under IS NOT NULL OR unit * peak / length >= least(
    sum(unit * peak) OVER text / (_hierdb.search_budget() + sum(length) OVER text / 2),
    max(unit * peak / length) OVER text / 2
);

-- The best `candidates` categories of each text.
CREATE OR REPLACE MACRO _hierdb.blend_search(query, postings, under, candidates) AS TABLE
WITH _sums AS (
    SELECT text_id, category_id, sum(unit * search) * (_hierdb.search_resolution() / 1e9) AS score
    FROM _hierdb.searched_features(query, postings, under)
    JOIN query_table(postings) USING (feature_id)
    GROUP BY text_id, category_id
)
SELECT
    text_id,
    _hierdb.ranked_id(unnest(max(_hierdb.rank_key(score, category_id), wanted))) AS category_id
FROM _sums, _hierdb.wanted_candidates(candidates)
GROUP BY text_id;

-- A model without a concept graph has no entities. `enrich` replaces this.
CREATE MACRO IF NOT EXISTS _hierdb.entity_signal(texts, under) AS TABLE
SELECT text_id, 0 AS category_id, 0e0 AS value FROM query_table(texts) WHERE false;

-- Only a multi-label model looks for mentions, and mentions.sql then replaces this.
CREATE OR REPLACE MACRO _hierdb.mentions(split, under) AS TABLE
SELECT 0 AS text_id, 0 AS category_id, 0e0 AS mentioned, 0e0 AS accompanies, false AS is_suggested
WHERE false;

-- What a text says as a whole, and so in each of its passages.
CREATE OR REPLACE MACRO _hierdb.overall_evidence(texts, split, under) AS TABLE
SELECT text_id, category_id, value AS entity, true AS is_suggested
FROM _hierdb.entity_signal(texts, under)
UNION ALL BY NAME
FROM _hierdb.mentions(split, under);

-- Each passage's candidates from all sources, with their rows of blend_categories.
CREATE OR REPLACE MACRO _hierdb.blend_candidates(
    passages, overall, query, postings, vectors, under, candidates
) AS TABLE
SELECT * EXCLUDE (is_suggested)
FROM (
    SELECT text_id, category_id, max(COLUMNS(* EXCLUDE (text_id, category_id)))
    FROM (
        SELECT *, true AS is_suggested
        FROM (
            FROM _hierdb.blend_search(query, postings, under, candidates)
            UNION ALL BY NAME
            FROM _hierdb.nearest_categories(vectors, under)
        )
        UNION ALL BY NAME
        SELECT whole.* REPLACE (passage.text_id AS text_id)
        FROM query_table(passages) AS passage
        JOIN query_table(overall) AS whole ON whole.text_id = _hierdb.text_of(passage.text_id)
    )
    GROUP BY text_id, category_id
)
JOIN _hierdb.blend_categories USING (category_id)
WHERE is_suggested;
