-- The local language model: P(w|c) = Pdir(w|c).
CREATE OR REPLACE MACRO _hierdb.lm_parts(texts, under, candidates, k1, b, mu, j) AS TABLE
SELECT
    text_id, category_id, word, 'examples' AS source,
    _hierdb.kl_part(p_text, _hierdb.dirichlet(n_own, length, p_collection, mu, j), p_collection)
        AS part
FROM _hierdb.evidence(texts, under, candidates, k1, b);

CREATE OR REPLACE MACRO _hierdb.lm_scores(texts, under, candidates, k1, b, mu, j) AS TABLE
WITH _parts AS (FROM _hierdb.lm_parts(texts, under, candidates, k1, b, mu, j))
FROM _hierdb.kl_shares('_parts');
