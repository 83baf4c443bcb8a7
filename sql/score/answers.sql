-- From any method's candidates to its answers.

-- ranked(text_id, rank, category_id, confidence) -> the best candidate and each of its ancestors,
-- with the probability that the truth lies at or below it:
--
--     P(node) = inside + missing * reach(depth) * (inside / (1 - missing))^2
--
-- inside sums the candidates below the node. missing is the probability that no candidate is
-- right; such a truth tends to lie near the candidates when they agree.
--
-- The candidates alone count where the text may belong elsewhere: under a branch, where they agree
-- by force, and if they are less likely than not, or than those of nine in ten held-out examples.
CREATE OR REPLACE MACRO _hierdb.likely_lineage(ranked, under) AS TABLE
WITH _placed AS (
    SELECT text_id, rank, confidence, lineage
    FROM query_table(ranked)
    JOIN _hierdb.categories USING (category_id)
),
_best_nodes AS (
    SELECT text_id, unnest(lineage) AS node_id, generate_subscripts(lineage, 1) AS depth
    FROM _placed
    WHERE rank = 1
),
_masses AS (
    SELECT
        text_id, node_id, depth,
        sum(confidence) FILTER (lineage[depth] = node_id) AS inside,
        sum(confidence) AS found
    FROM _best_nodes
    JOIN _placed USING (text_id)
    GROUP BY text_id, node_id, depth
)
SELECT
    text_id, node_id, depth, inside, found,
    round(least(1, inside + CASE
        WHEN under IS NULL AND round(found, 6) >= least_found THEN (1 - found) * reach * (inside / found) ^ 2
        ELSE 0
    END), 6) AS confidence
FROM _masses
LEFT JOIN _hierdb.back_off USING (depth);

-- scored(text_id, category_id, confidence) -> (text_id, rank, category_id, confidence): the best k
-- that reach min_confidence. If not even the best does, the deepest node above it that does.
CREATE OR REPLACE MACRO _hierdb.answers(scored, k, min_confidence, under) AS TABLE
WITH _ranked AS MATERIALIZED (
    SELECT
        text_id,
        row_number() OVER (
            PARTITION BY text_id ORDER BY round(confidence, 6) DESC, category_id
        )::INTEGER AS rank,
        category_id,
        confidence::DOUBLE AS confidence
    FROM query_table(scored)
),
_unsure AS (
    FROM _ranked
    WHERE min_confidence > 0 AND text_id IN (
        SELECT text_id FROM _ranked WHERE rank = 1 AND round(confidence, 6) < min_confidence
    )
)
SELECT text_id, rank, category_id, round(confidence, 6) AS confidence
FROM _ranked
WHERE rank <= k AND round(_ranked.confidence, 6) >= coalesce(min_confidence, 0)
UNION ALL
SELECT text_id, 1, arg_max(node_id, depth), arg_max(confidence, depth)
FROM _hierdb.likely_lineage('_unsure', under)
WHERE confidence >= min_confidence
GROUP BY text_id;
