-- Aggressive use of the top level: a classifier of its own (TCLM) multiplies the local score.
--
--     score(d,c) = score(d, top(c)) * score(d, Plocal of c)
--
-- With `updates`, the top level's counts are those that training improved (TCLM_U).
CREATE OR REPLACE MACRO _hierdb.updated_count(counted, learned) AS
    greatest(0, counted + coalesce(learned, 0));

CREATE OR REPLACE MACRO _hierdb.aggressive_terms(
    texts, under, candidates, k1, b, mu, j, gamma, updates
) AS TABLE
WITH _updates AS (SELECT term, top_id, change FROM _hierdb.top_updates),
_models AS (
    SELECT
        text_id, category_id, word, p_text, p_collection,
        _hierdb.label_weight(label_length, gamma) * p_label AS from_label,
        from_label + (1 - _hierdb.label_weight(label_length, gamma))
            * _hierdb.dirichlet(n_own, evidence.length, p_collection, mu, j) AS p_local,
        _hierdb.dirichlet(
            CASE WHEN updates THEN _hierdb.updated_count(n_top, change) ELSE n_top END,
            CASE WHEN updates THEN updated.length ELSE top_length END,
            p_collection, mu, j
        ) AS p_top
    FROM _hierdb.evidence(texts, under, candidates, k1, b) AS evidence
    JOIN _hierdb.updated_top_lengths AS updated USING (top_id)
    LEFT JOIN _hierdb.lookup('_updates') USING (term, top_id)
)
SELECT
    text_id, category_id, word,
    from_label / p_local AS label_share,
    _hierdb.kl_part(p_text, p_local, p_collection) AS local_part,
    _hierdb.kl_part(p_text, p_top, p_collection) AS top_part
FROM _models;

CREATE OR REPLACE MACRO _hierdb.aggressive_scores(
    texts, under, candidates, k1, b, mu, j, gamma, updates
) AS TABLE
WITH _parts AS (
    SELECT text_id, category_id, local_part + top_part AS part
    FROM _hierdb.aggressive_terms(texts, under, candidates, k1, b, mu, j, gamma, updates)
)
FROM _hierdb.kl_shares('_parts');

-- A term's local part is shared out by how much of its probability the label gave.
CREATE OR REPLACE MACRO _hierdb.aggressive_parts(
    texts, under, candidates, k1, b, mu, j, gamma, updates
) AS TABLE
SELECT
    text_id, category_id, word,
    unnest(['examples', 'name', 'ancestors']) AS source,
    unnest([local_part * (1 - label_share), local_part * label_share, top_part]) AS part
FROM _hierdb.aggressive_terms(texts, under, candidates, k1, b, mu, j, gamma, updates);
