-- The default method's evidence. Every signal is a sum over a text's features of a query weight
-- times a stored weight; hierdb/learn/blend/weights.py has the formulas of those.

-- The weights of the features in query. A search under a branch reads past the short lists.
CREATE OR REPLACE MACRO _hierdb.blend_postings(query, under) AS TABLE
FROM _hierdb.blend_weights
SEMI JOIN query_table(query) USING (feature_id)
WHERE CASE WHEN under IS NULL THEN shortlisted ELSE category_id IN (FROM _hierdb.branch(under)) END;

-- The number asked for, or for 0 one that grows slowly with the taxonomy: 12 to 32.
CREATE OR REPLACE MACRO _hierdb.candidate_count(asked, categories) AS
    coalesce(nullif(asked, 0), least(32, greatest(12, round(2 * categories ^ 0.25))))::INTEGER;

-- The best `candidates` categories of each text.
CREATE OR REPLACE MACRO _hierdb.blend_search(query, postings, candidates) AS TABLE
WITH _sums AS (
    SELECT text_id, category_id, sum(unit * search) AS score
    FROM query_table(query)
    JOIN query_table(postings) USING (feature_id)
    GROUP BY text_id, category_id
)
SELECT
    text_id,
    _hierdb.ranked_id(unnest(max(_hierdb.rank_key(score / 10, category_id), wanted))) AS category_id
FROM _sums, (SELECT _hierdb.candidate_count(candidates, count(*)) AS wanted FROM _hierdb.blend_categories)
GROUP BY text_id;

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

-- The same for its parent (relation 1), grandparent (2), second level (3) and top level (4), on stems.
CREATE OR REPLACE MACRO _hierdb.branch_hits(query, chosen) AS TABLE
WITH _stems AS MATERIALIZED (FROM query_table(query) WHERE kind = 0),
_relatives AS (
    SELECT
        text_id, category_id,
        unnest(relatives) AS node_id, unnest([1, 2, 3, 4]) AS relation
    FROM query_table(chosen)
),
_branches AS (
    SELECT feature_id, category_id AS node_id, cosine, lift
    FROM _hierdb.blend_branch_weights
    SEMI JOIN _stems USING (feature_id)
)
SELECT text_id, category_id, relation, place, unit * cosine AS cosine, unit * lift AS lift
FROM _relatives
JOIN _stems USING (text_id)
JOIN _branches USING (feature_id, node_id);

-- A model without a concept graph has no entities. `enrich` replaces this.
CREATE MACRO IF NOT EXISTS _hierdb.entity_signal(texts, under) AS TABLE
SELECT text_id, 0 AS category_id, 0e0 AS value FROM query_table(texts) WHERE false;

-- The candidates, from the search and from entities: (text_id, category_id, entity, relatives, traits).
CREATE OR REPLACE MACRO _hierdb.blend_candidates(texts, query, postings, under, candidates) AS TABLE
SELECT text_id, category_id, entity, relatives, traits
FROM (
    SELECT text_id, category_id, max(value) AS entity
    FROM (
        SELECT text_id, category_id, 0e0 AS value
        FROM _hierdb.blend_search(query, postings, candidates)
        UNION ALL
        SELECT text_id, category_id, value FROM _hierdb.entity_signal(texts, under)
    )
    GROUP BY text_id, category_id
)
JOIN _hierdb.blend_categories USING (category_id);

-- A candidate's sums for one kind or relation, or zeros if it has no row for that.
CREATE OR REPLACE MACRO _hierdb.sums_of(sums, wanted, zeros) AS
    coalesce(any_value(sums) FILTER (wanted), zeros);

-- Each candidate's signals as one list, in the order of hierdb/score/memory/signals.py.
CREATE OR REPLACE MACRO _hierdb.blend_signals(placed, query, postings, chosen) AS TABLE
WITH _by_part AS (
    SELECT
        text_id, category_id, kind AS part, sum(search) AS search, sum(trained) AS trained,
        [
            sum(cosine), sum(covered), sum(vote), sum(name_covered), sum(addition_covered), sum(path)
        ] AS sums
    FROM _hierdb.own_hits(query, postings, chosen)
    GROUP BY text_id, category_id, kind
    UNION ALL
    SELECT text_id, category_id, 2 + relation, 0, 0, [sum(cosine), sum(lift)]
    FROM _hierdb.branch_hits(query, chosen)
    GROUP BY text_id, category_id, relation
    UNION ALL
    SELECT text_id, category_id, 7, 0, 0, traits::DOUBLE[] || [entity] FROM query_table(chosen)
),
_by_candidate AS (
    SELECT
        text_id, category_id,
        list_concat(
            [sum(search), sum(trained)],
            _hierdb.sums_of(sums, part = 0, [0, 0, 0, 0, 0, 0]),
            _hierdb.sums_of(sums, part = 1, [0, 0, 0, 0, 0, 0]),
            _hierdb.sums_of(sums, part = 2, [0, 0, 0, 0, 0, 0]),
            _hierdb.sums_of(sums, part = 3, [0, 0]),
            _hierdb.sums_of(sums, part = 4, [0, 0]),
            _hierdb.sums_of(sums, part = 5, [0, 0]),
            _hierdb.sums_of(sums, part = 6, [0, 0])
        ) AS from_words,
        any_value(sums) FILTER (part = 7) AS others
    FROM _by_part
    GROUP BY text_id, category_id
),
_known AS (
    SELECT text_id, count(*) AS stems FROM query_table(query) WHERE kind = 0 GROUP BY text_id
)
SELECT
    text_id, category_id,
    list_concat(
        from_words,
        others[:-2],
        [abs(others[-2] - ln(1 + words)), 1 / sqrt(words), coalesce(stems, 0) / words, others[-1]]
    ) AS signals
FROM _by_candidate
JOIN (SELECT text_id, words FROM query_table(placed) WHERE place = 0) USING (text_id)
LEFT JOIN _known USING (text_id);
