-- The default method's evidence. Every signal is a sum over a text's features of a query weight
-- times a stored weight; hierdb/blend/spec.py has the formulas of those, and names the columns.

-- What each feature of a text adds to a candidate's own signals.
CREATE OR REPLACE MACRO _hierdb.own_hits(query, postings, chosen) AS TABLE
SELECT
    text_id, category_id, kind, place, examples_share,
    emphasis * COLUMNS(_hierdb.weights_of_norm()[1]),
    unit * COLUMNS(_hierdb.weights_of_norm()[2]),
    share * COLUMNS(_hierdb.weights_of_norm()[3])
FROM query_table(chosen)
JOIN query_table(query) USING (text_id)
JOIN query_table(postings) USING (feature_id, category_id);

-- What each stem of a text adds to the signals of its candidates' relatives.
CREATE OR REPLACE MACRO _hierdb.branch_hits(query, chosen) AS TABLE
WITH _stems AS MATERIALIZED (FROM query_table(query) WHERE kind = 0),
_branches AS (
    SELECT feature_id, category_id AS node_id, COLUMNS(_hierdb.branch_weights())
    FROM _hierdb.blend_branch_weights
    SEMI JOIN _stems USING (feature_id)
)
SELECT text_id, node_id, place, unit * COLUMNS(_hierdb.branch_weights())
FROM (SELECT DISTINCT text_id, unnest(relatives) AS node_id FROM query_table(chosen))
JOIN _stems USING (text_id)
JOIN _branches USING (feature_id, node_id);

-- Each candidate's parent (relative 0), grandparent (1), second level (2) and top level (3).
CREATE OR REPLACE MACRO _hierdb.relatives(chosen) AS TABLE
SELECT text_id, category_id, unnest(relatives) AS node_id, unnest([0, 1, 2, 3]) AS relative
FROM query_table(chosen);

-- A column for each signal of each candidate.
CREATE OR REPLACE MACRO _hierdb.candidate_signals(placed, query, postings, vectors, chosen) AS TABLE
WITH _by_kind AS (
    SELECT text_id, category_id, kind, sum(COLUMNS(* EXCLUDE (text_id, category_id, kind)))
    FROM (SELECT * EXCLUDE (place, examples_share) FROM _hierdb.own_hits(query, postings, chosen))
    GROUP BY text_id, category_id, kind
),
_own AS (
    SELECT
        text_id, category_id, sum(COLUMNS(_hierdb.pooled_weights())),
        sum(COLUMNS(_hierdb.weights_by_kind()) * (kind = 0)::INTEGER) AS "stem_\0",
        sum(COLUMNS(_hierdb.weights_by_kind()) * (kind = 1)::INTEGER) AS "pair_\0",
        sum(COLUMNS(_hierdb.weights_by_kind()) * (kind = 2)::INTEGER) AS "gram_\0"
    FROM _by_kind
    GROUP BY text_id, category_id
),
_nodes AS MATERIALIZED (
    SELECT text_id, node_id, sum(COLUMNS(_hierdb.branch_weights()))
    FROM _hierdb.branch_hits(query, chosen)
    GROUP BY text_id, node_id
),
_relatives AS (
    SELECT
        text_id, category_id,
        sum(COLUMNS(_hierdb.branch_weights()) * (relative = 0)::INTEGER) AS "parent_\0",
        sum(COLUMNS(_hierdb.branch_weights()) * (relative = 1)::INTEGER) AS "grandparent_\0",
        sum(COLUMNS(_hierdb.branch_weights()) * (relative = 2)::INTEGER) AS "second_\0",
        sum(COLUMNS(_hierdb.branch_weights()) * (relative = 3)::INTEGER) AS "top_\0"
    FROM _hierdb.relatives(chosen)
    JOIN _nodes USING (text_id, node_id)
    GROUP BY text_id, category_id
),
_lengths AS (
    SELECT text_id, words, coalesce(stems, 0) AS stems
    FROM (SELECT text_id, words FROM query_table(placed) WHERE place = 0)
    LEFT JOIN (
        SELECT text_id, count(*) AS stems FROM query_table(query) WHERE kind = 0 GROUP BY text_id
    ) USING (text_id)
),
_summed AS (
    SELECT
        *,
        abs(usual_length - ln(1 + words)) AS length_gap,
        1 / sqrt(words) AS shortness,
        stems / words AS known_share
    FROM query_table(chosen)
    JOIN _lengths USING (text_id)
    LEFT JOIN _own USING (text_id, category_id)
    LEFT JOIN _relatives USING (text_id, category_id)
    LEFT JOIN _hierdb.vector_signals(vectors, chosen) USING (text_id, category_id)
)
FROM _hierdb.signal_columns('_summed');
