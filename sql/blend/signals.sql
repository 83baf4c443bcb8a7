-- The default method's evidence. Every signal is a sum over a text's features of a query weight
-- times a stored weight; blend/weights.sql says what the stored ones are.

-- The weights of the features in query. A search under a branch reads past the short lists.
CREATE OR REPLACE MACRO _hierdb.blend_postings(query, under) AS TABLE
FROM _hierdb.blend_weights
SEMI JOIN query_table(query) USING (feature_id)
WHERE if(under IS NULL, shortlisted, category_id IN (FROM _hierdb.branch(under)));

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
    _hierdb.ranked_id(unnest(max(_hierdb.rank_key(score / 10, category_id), candidates)))
        AS category_id
FROM _sums
GROUP BY text_id;

-- What each feature of a text adds to a candidate's own signals.
CREATE OR REPLACE MACRO _hierdb.own_hits(query, postings, chosen) AS TABLE
SELECT
    text_id, category_id, kind, place, examples_share,
    unit * search AS search,
    unit * (postings.search + learned) AS trained,
    unit * cosine AS cosine,
    unit * examples AS examples,
    share * covered AS covered,
    share * vote AS vote,
    unit * name AS name,
    emphasis * name_covered AS name_covered,
    unit * path AS path,
    share * path_covered AS path_covered
FROM query_table(chosen)
JOIN query_table(query) USING (text_id)
JOIN query_table(postings) AS postings USING (feature_id, category_id);

-- The same for its parent (relation 1), grandparent (2) and top level (3), on stems.
CREATE OR REPLACE MACRO _hierdb.branch_hits(query, chosen) AS TABLE
WITH _stems AS MATERIALIZED (FROM query_table(query) WHERE kind = 0),
_relatives AS (
    SELECT
        text_id, category_id,
        unnest(relatives) AS node_id, generate_subscripts(relatives, 1) AS relation
    FROM query_table(chosen)
),
_branches AS (
    SELECT feature_id, category_id AS node_id, cosine, covered
    FROM _hierdb.blend_branch_weights
    SEMI JOIN _stems USING (feature_id)
)
SELECT text_id, category_id, relation, place, unit * cosine AS cosine, share * covered AS covered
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

-- The list for one group among a candidate's rows, or zeros.
CREATE OR REPLACE MACRO _hierdb.sums_or_zeros(sums, wanted, width) AS
    coalesce(any_value(sums) FILTER (wanted), list_resize([0e0], width, 0));

-- Each candidate's signals as one list, in the order of hierdb/score/memory/signals.py.
CREATE OR REPLACE MACRO _hierdb.blend_signals(placed, query, postings, chosen) AS TABLE
WITH _by_kind AS (
    SELECT
        text_id, category_id, kind, sum(search) AS search, sum(trained) AS trained,
        [
            sum(cosine), sum(examples), sum(covered), sum(vote),
            sum(name), sum(name_covered), sum(path), sum(path_covered)
        ] AS sums
    FROM _hierdb.own_hits(query, postings, chosen)
    GROUP BY text_id, category_id, kind
),
_own AS (
    SELECT
        text_id, category_id,
        [sum(search), sum(trained)]
        || _hierdb.sums_or_zeros(sums, kind = 0, 8)
        || _hierdb.sums_or_zeros(sums, kind = 1, 8)
        || _hierdb.sums_or_zeros(sums, kind = 2, 8) AS own
    FROM _by_kind
    GROUP BY text_id, category_id
),
_ancestors AS (
    SELECT
        text_id, category_id,
        [
            sum(if(relation = 1, cosine, 0)), sum(if(relation = 1, covered, 0)),
            sum(if(relation = 2, cosine, 0)), sum(if(relation = 2, covered, 0)),
            sum(if(relation = 3, cosine, 0)), sum(if(relation = 3, covered, 0))
        ] AS ancestors
    FROM _hierdb.branch_hits(query, chosen)
    GROUP BY text_id, category_id
),
_lengths AS (
    SELECT text_id, count(*) AS words FROM query_table(placed) GROUP BY text_id
),
_known AS (
    SELECT text_id, count(*) AS stems FROM query_table(query) WHERE kind = 0 GROUP BY text_id
)
SELECT
    text_id, category_id,
    coalesce(own, list_resize([0e0], 26, 0))
    || coalesce(ancestors, list_resize([0e0], 6, 0))
    || traits::DOUBLE[]
    || [1 / sqrt(words), coalesce(stems, 0) / words, entity] AS signals
FROM query_table(chosen)
JOIN _lengths USING (text_id)
LEFT JOIN _known USING (text_id)
LEFT JOIN _own USING (text_id, category_id)
LEFT JOIN _ancestors USING (text_id, category_id);
