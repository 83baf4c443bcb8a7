-- Passive use of the top level: one model, mixed from the category's and its top level's.
--
--     P(w|c) = lambda * Plocal(w|c) + (1 - lambda) * Pdir(w|top(c))
--
-- Plocal is n(w,c)/|c| when gamma is 0, and mixes Pdir(w|c) with the label otherwise.
CREATE OR REPLACE MACRO _hierdb.passive_terms(
    texts, under, candidates, k1, b, mu, j, gamma, "lambda", weighting
) AS TABLE
WITH _weighted AS (
    SELECT
        *,
        -- At 1, a term that the category lacks could have probability 0.
        least(0.999999, CASE weighting
            WHEN 'fixed' THEN "lambda"
            WHEN 'content' THEN greatest(0, 1 - top_cosine)
            WHEN 'relevance' THEN bm25_share
            ELSE error('hierdb: weighting must be fixed, content or relevance')
        END) AS local_weight,
        _hierdb.label_weight(label_length, gamma) AS label_weight,
        CASE
            WHEN gamma = 0 THEN n_own / length
            ELSE _hierdb.dirichlet(n_own, length, p_collection, mu, j)
        END AS p_own
    FROM _hierdb.evidence(texts, under, candidates, k1, b)
),
_mixed AS (
    SELECT
        *,
        local_weight * (1 - label_weight) * p_own AS examples,
        local_weight * label_weight * p_label AS name,
        (1 - local_weight) * _hierdb.dirichlet(n_top, top_length, p_collection, mu, j) AS ancestors
    FROM _weighted
)
SELECT
    text_id, category_id, word, examples, name, ancestors,
    examples + name + ancestors AS p_model,
    _hierdb.kl_part(p_text, p_model, p_collection) AS part
FROM _mixed;

CREATE OR REPLACE MACRO _hierdb.passive_scores(
    texts, under, candidates, k1, b, mu, j, gamma, "lambda", weighting
) AS TABLE
WITH _parts AS (
    FROM _hierdb.passive_terms(texts, under, candidates, k1, b, mu, j, gamma, "lambda", weighting)
)
FROM _hierdb.kl_shares('_parts');

-- A term's part is shared out by how much of its probability each source gave.
CREATE OR REPLACE MACRO _hierdb.passive_parts(
    texts, under, candidates, k1, b, mu, j, gamma, "lambda", weighting
) AS TABLE
SELECT
    text_id, category_id, word,
    unnest(['examples', 'name', 'ancestors']) AS source,
    part * unnest([examples, name, ancestors]) / p_model AS part
FROM _hierdb.passive_terms(texts, under, candidates, k1, b, mu, j, gamma, "lambda", weighting);
