-- The default method's evidence. Every signal is a sum over a text's features of a query weight
-- times a stored weight; hierdb/learn/blend/weights.py has the formulas of those.

-- What each feature of a text adds to a candidate's own signals.
CREATE OR REPLACE MACRO _hierdb.own_hits(query, postings, chosen) AS TABLE
SELECT
    text_id, category_id, kind, place, examples_share,
    unit * search AS search,
    unit * (postings.search + learned) AS trained,
    unit * cosine AS cosine,
    share * covered AS covered,
    share * vote AS vote,
    emphasis * name_covered AS name_covered,
    emphasis * addition_covered AS addition_covered,
    unit * path AS path
FROM query_table(chosen)
JOIN query_table(query) USING (text_id)
JOIN query_table(postings) AS postings USING (feature_id, category_id);

-- What each stem of a text adds to the signals of its candidates' relatives.
CREATE OR REPLACE MACRO _hierdb.branch_hits(query, chosen) AS TABLE
WITH _stems AS MATERIALIZED (FROM query_table(query) WHERE kind = 0),
_branches AS (
    SELECT feature_id, category_id AS node_id, cosine, lift
    FROM _hierdb.blend_branch_weights
    SEMI JOIN _stems USING (feature_id)
)
SELECT text_id, node_id, place, unit * cosine AS cosine, unit * lift AS lift
FROM (SELECT DISTINCT text_id, unnest(relatives) AS node_id FROM query_table(chosen))
JOIN _stems USING (text_id)
JOIN _branches USING (feature_id, node_id);

-- Each candidate's parent (relation 1), grandparent (2), second level (3) and top level (4).
CREATE OR REPLACE MACRO _hierdb.relatives(chosen) AS TABLE
SELECT text_id, category_id, unnest(relatives) AS node_id, unnest([1, 2, 3, 4]) AS relation
FROM query_table(chosen);

-- A column for each signal of each candidate, in the order of hierdb/score/memory/signals.py.
CREATE OR REPLACE MACRO _hierdb.blend_signals(placed, query, postings, chosen) AS TABLE
WITH _by_kind AS (
    SELECT text_id, category_id, kind, sum(COLUMNS(* EXCLUDE (text_id, category_id, kind)))
    FROM (SELECT * EXCLUDE (place, examples_share) FROM _hierdb.own_hits(query, postings, chosen))
    GROUP BY text_id, category_id, kind
),
_own AS (
    SELECT
        text_id, category_id, sum(search) AS search, sum(trained) AS trained,
        sum(COLUMNS('cosine|.*covered|vote|path') * (kind = 0)::INTEGER) AS "stem_\0",
        sum(COLUMNS('cosine|.*covered|vote|path') * (kind = 1)::INTEGER) AS "pair_\0",
        sum(COLUMNS('cosine|.*covered|vote|path') * (kind = 2)::INTEGER) AS "gram_\0"
    FROM _by_kind
    GROUP BY text_id, category_id
),
_nodes AS MATERIALIZED (
    SELECT text_id, node_id, sum(cosine) AS cosine, sum(lift) AS lift
    FROM _hierdb.branch_hits(query, chosen)
    GROUP BY text_id, node_id
),
_relatives AS (
    SELECT
        text_id, category_id,
        sum(COLUMNS('cosine|lift') * (relation = 1)::INTEGER) AS "parent_\0",
        sum(COLUMNS('cosine|lift') * (relation = 2)::INTEGER) AS "grandparent_\0",
        sum(COLUMNS('cosine|lift') * (relation = 3)::INTEGER) AS "second_\0",
        sum(COLUMNS('cosine|lift') * (relation = 4)::INTEGER) AS "top_\0"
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
)
SELECT
    text_id, category_id,
    coalesce(COLUMNS('^(search|trained|(stem|pair|gram)_.*)$'), 0),
    coalesce(COLUMNS('^(parent|grandparent|second|top)_(cosine|lift)$'), 0),
    size, depth, parent_size, size_below, second_size, top_size, name_likeness, usual_length,
    abs(usual_length - ln(1 + words)) AS length_gap,
    1 / sqrt(words) AS shortness,
    stems / words AS known_share,
    entity, meaning, name_meaning
FROM query_table(chosen)
JOIN _lengths USING (text_id)
LEFT JOIN _own USING (text_id, category_id)
LEFT JOIN _relatives USING (text_id, category_id);
