-- What lm, passive and aggressive share. Each scores a BM25 candidate x by
--
--     score(d,x) = exp(-KL(d || x)),    KL(d || x) = sum over w in d of P(w|d) * ln(P(w|d) / P(w|x))
--
-- Putting P(w|COL) for the second P(w|d) scales all of a text's scores alike, so it keeps their
-- shares, and makes each term's part say how much better x explains it than the collection does.
CREATE OR REPLACE MACRO _hierdb.kl_part(in_text, in_model, in_collection) AS
    in_text * ln(in_model / in_collection);

-- Pdir(w|x) = (n(w,x) + mu*P(w|COL)) / (|x| + mu), then two-stage smoothing by j.
CREATE OR REPLACE MACRO _hierdb.dirichlet(n, size, in_collection, mu, j) AS
    (1 - j) * (n + mu * in_collection) / (size + mu) + j * in_collection;

-- The weight that a label gets in Plocal(w|c) = (1 - gamma)*Pdir(w|c) + gamma*P(w|label(c)).
CREATE OR REPLACE MACRO _hierdb.label_weight(size, gamma) AS CASE WHEN size > 0 THEN gamma ELSE 0 END;

-- One row for each text, candidate and term of the text, with the counts that the models need.
CREATE OR REPLACE MACRO _hierdb.evidence(texts, under, candidates, k1, b) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_hits AS (FROM _hierdb.bm25_search('_terms', under, candidates, k1, b)),
_own AS (FROM _hierdb.term_counts SEMI JOIN _terms USING (term)),
_top AS (FROM _hierdb.top_counts SEMI JOIN _terms USING (term)),
_label AS (FROM _hierdb.label_terms SEMI JOIN _terms USING (term))
SELECT
    text_id, category_id, top_id, term, word, p_text, p_collection,
    confidence AS bm25_share, length, label_length, top_length, top_cosine,
    coalesce(own.n, 0) AS n_own,
    coalesce(top.n, 0) AS n_top,
    coalesce(label.n / label_length, 0) AS p_label
FROM _hierdb.shares('_hits')
JOIN _hierdb.category_sizes USING (category_id)
JOIN _hierdb.lookup('_terms') USING (text_id)
LEFT JOIN _hierdb.lookup('_own') AS own USING (term, category_id)
LEFT JOIN _hierdb.lookup('_top') AS top USING (term, top_id)
LEFT JOIN _hierdb.lookup('_label') AS label USING (term, category_id);

-- parts(text_id, category_id, part) -> each candidate's share of exp(sum of its parts).
CREATE OR REPLACE MACRO _hierdb.kl_shares(parts) AS TABLE
WITH _log_scores AS (
    SELECT text_id, category_id, sum(part) AS score
    FROM query_table(parts)
    GROUP BY text_id, category_id
)
FROM _hierdb.log_shares('_log_scores');
