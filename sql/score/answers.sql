-- From any method's candidates to its answers.

-- ranked(text_id, rank, category_id, confidence) -> the best candidate and each of its ancestors,
-- with the probability that the truth lies at or below it:
--
--     P(node) = inside + missing * reach(depth) * (inside / (1 - missing))^2
--
-- inside sums the candidates below the node. missing is the probability that no candidate is
-- right; such a truth tends to lie near the candidates when they agree, but not in the best itself.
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
    SELECT
        text_id, unnest(lineage) AS node_id, generate_subscripts(lineage, 1) AS depth,
        len(lineage) AS best_depth
    FROM _placed
    WHERE rank = 1
),
_masses AS (
    SELECT
        text_id, node_id, depth, depth < best_depth AS is_ancestor,
        sum(confidence) FILTER (lineage[depth] = node_id) AS inside,
        sum(confidence) AS found
    FROM _best_nodes
    JOIN _placed USING (text_id)
    GROUP BY text_id, node_id, depth, best_depth
)
SELECT
    text_id, node_id, depth, is_ancestor, inside, found,
    round(least(1, inside + CASE
        WHEN is_ancestor AND under IS NULL AND round(found, 6) >= least_found
            THEN (1 - found) * reach * (inside / found) ^ 2
        ELSE 0
    END), 6) AS confidence
FROM _masses
LEFT JOIN _hierdb.back_off USING (depth);

-- scored(text_id, category_id, confidence) -> the same, each with its rank and its text's best.
CREATE OR REPLACE MACRO _hierdb.ranked(scored) AS TABLE
SELECT
    text_id, category_id, confidence::DOUBLE AS confidence,
    (row_number() OVER best_first)::INTEGER AS rank,
    first_value(category_id) OVER best_first AS guess_id,
    round(first_value(confidence::DOUBLE) OVER best_first, 6) AS guess_confidence
FROM query_table(scored)
WINDOW best_first AS (PARTITION BY text_id ORDER BY round(confidence, 6) DESC, category_id);

-- scored -> (text_id, rank, category_id, confidence, status, guess_id, guess_confidence).
--
--     filed     the best k that are sure enough; for a precision, the best alone
--     broader   else, for a min_confidence and if it backs_off, the deepest node above the best that is
--     review    else no category
--
-- The category (nowhere) is never an answer, and a text that it suits best has none.
CREATE OR REPLACE MACRO _hierdb.answers(scored, k, min_confidence, wanted_precision, under, backs_off) AS TABLE
WITH _rule AS (
    SELECT
        coalesce(max(category_id), -1) AS nowhere_id,
        CASE
            WHEN wanted_precision IS NULL THEN coalesce(min_confidence::DOUBLE, 0)
            ELSE _hierdb.least_confidence(wanted_precision, false)
        END AS threshold
    FROM _hierdb.categories
    WHERE depth = 1 AND path = '(nowhere)'
),
_ranked AS MATERIALIZED (
    SELECT *, guess_id <> nowhere_id AND round(confidence, 6) >= threshold AS is_sure
    FROM _hierdb.ranked(scored), _rule
),
_filed AS (
    SELECT
        text_id, (row_number() OVER (PARTITION BY text_id ORDER BY rank))::INTEGER AS place,
        category_id, confidence
    FROM _ranked
    WHERE is_sure AND category_id <> nowhere_id AND rank - 1 <= k
),
_unsure AS (
    FROM _ranked
    WHERE backs_off AND min_confidence > 0 AND guess_id <> nowhere_id AND guess_confidence < threshold
),
_broader AS (
    SELECT text_id, arg_max(node_id, depth) AS node_id, arg_max(confidence, depth) AS likelihood
    FROM _hierdb.likely_lineage('_unsure', under)
    WHERE confidence >= min_confidence
    GROUP BY text_id
)
SELECT
    text_id, place AS rank, category_id, round(confidence, 6) AS confidence, 'filed' AS status,
    NULL::INTEGER AS guess_id, NULL::DOUBLE AS guess_confidence
FROM _filed
WHERE place <= CASE WHEN wanted_precision IS NULL THEN k ELSE 1 END
UNION ALL
SELECT
    text_id, 1, node_id, likelihood, CASE WHEN node_id IS NULL THEN 'review' ELSE 'broader' END,
    guess_id, guess_confidence
FROM _ranked
LEFT JOIN _broader USING (text_id)
WHERE rank = 1 AND NOT is_sure;

-- The answers with their categories' paths.
CREATE OR REPLACE MACRO _hierdb.with_paths(answers) AS TABLE
SELECT
    text_id, coalesce(rank, 1) AS rank, answer.path AS category, confidence, answer.code,
    coalesce(status, 'no_evidence') AS status, guess.path AS best_guess, guess_confidence
FROM query_table(answers) AS given
LEFT JOIN _hierdb.categories AS answer ON answer.category_id = given.category_id
LEFT JOIN _hierdb.categories AS guess ON guess.category_id = guess_id;
