-- The default method: search, gather each candidate's signals, and let a small network rerank them.
--
--     score(c)      = sum over units of  output * max(0, bias + on_own . signals(c) + on_best . best)
--     confidence(c) = exp(score(c)) / (1 + sum over the candidates of exp(score))
--
-- `best` holds each signal's maximum among the text's candidates. The 1 stands for "none of them".
-- In a multi-label model a candidate has no rivals, so that the last sum holds its own term alone.

-- The reranker's units, with their weights as lists in the order of these signals.
CREATE OR REPLACE MACRO _hierdb.reranker_units(with_embedding, signals) AS TABLE
SELECT
    unit, bias, output,
    list_transform(signals, lambda signal: stored.on_own[signal]) AS on_own,
    list_transform(signals, lambda signal: stored.on_best[signal]) AS on_best
FROM _hierdb.blend_reranker AS stored
WHERE semantic = with_embedding;

-- One row for each candidate and unit of the reranker.
CREATE OR REPLACE MACRO _hierdb.blend_units(signalled) AS TABLE
WITH _listed AS (
    SELECT
        text_id, category_id, list_value(*COLUMNS(* EXCLUDE (text_id, category_id))) AS signals
    FROM query_table(signalled)
),
_maxima AS (
    SELECT text_id, max(COLUMNS(* EXCLUDE (text_id, category_id)))
    FROM query_table(signalled)
    GROUP BY text_id
),
_reranker AS MATERIALIZED (FROM _hierdb.reranker_units(false, _hierdb.signal_names())),
_biases AS (
    SELECT text_id, list(bias + list_dot_product(on_best, best) ORDER BY unit) AS biases
    FROM (SELECT text_id, list_value(*COLUMNS(* EXCLUDE (text_id))) AS best FROM _maxima), _reranker
    GROUP BY text_id
)
SELECT
    text_id, category_id, unit,
    output * greatest(0, biases[unit + 1] + list_dot_product(on_own, signals)) AS score
FROM _listed
JOIN _biases USING (text_id)
CROSS JOIN _reranker;

-- Candidates with the same value of this compete for a text.
CREATE OR REPLACE MACRO _hierdb.contest(id) AS CASE WHEN _hierdb.is_multi_label() THEN id ELSE 0 END;

-- scored(text_id, category_id, score) and exact_matches -> (text_id, category_id, confidence,
-- is_example, bonus). The matches share exact_trust, and the rest goes by score. `bonus` is what
-- that adds to a score.
CREATE OR REPLACE MACRO _hierdb.blend_confidences(scored, matches) AS TABLE
WITH _scores AS (
    SELECT
        text_id, category_id, _hierdb.contest(category_id) AS contest, sum(score) AS score,
        bool_or(is_example) AS is_example, coalesce(sum(share), 0) AS share
    FROM (FROM query_table(scored) UNION ALL BY NAME FROM query_table(matches))
    GROUP BY text_id, category_id
),
_shifted AS (
    SELECT
        *,
        greatest(0, max(score) OVER (PARTITION BY text_id, contest)) AS shift,
        coalesce(exp(score - shift), 0) AS odds,
        1 - _hierdb.exact_trust() * least(1, sum(share) OVER (PARTITION BY text_id)) AS rest
    FROM _scores
)
SELECT
    text_id, category_id, is_example,
    rest * odds / total + _hierdb.exact_trust() * share AS confidence,
    CASE WHEN share > 0 THEN shift + ln(confidence * total / rest) - coalesce(score, 0) END AS bonus
FROM (SELECT *, exp(-shift) + sum(odds) OVER (PARTITION BY text_id, contest) AS total FROM _shifted);

-- Where there is a calibration sample, its curve takes the best confidence c to g:
--
--     ln(g / (1 - g)) = intercept + on_low * ln(c) - on_high * ln(1 - c)
--
-- Its rivals shrink just enough to stay behind it, and to leave it room.
CREATE OR REPLACE MACRO _hierdb.calibrated(scored) AS TABLE
WITH _curve AS (FROM _hierdb.calibration WHERE NOT semantic),
_bent AS (
    SELECT
        text_id, category_id, confidence,
        row_number() OVER best_first = 1 AS is_best,
        least(greatest(first_value(confidence) OVER best_first, 1e-9), 1 - 1e-9) AS c,
        intercept, on_low, on_high
    FROM query_table(scored), _curve
    WINDOW best_first AS (
        PARTITION BY text_id, _hierdb.contest(category_id) ORDER BY round(confidence, 6) DESC, category_id
    )
)
SELECT
    text_id, category_id,
    CASE WHEN is_best THEN g ELSE confidence * least(g / c, (1 - g) / (1 - c)) END AS confidence
FROM (SELECT *, 1 / (1 + exp(on_high * ln(1 - c) - on_low * ln(c) - intercept)) AS g FROM _bent)
UNION ALL
SELECT text_id, category_id, confidence FROM query_table(scored) WHERE NOT EXISTS (FROM _curve);
