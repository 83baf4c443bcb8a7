-- The hierarchical SVM: at each fork (see forks.sql) take the class with the highest
--
--     margin(d, class) = bias + sum over w in d of  weight(w, class) * tf-idf(w,d)
--
-- The walk keeps its `beam` best routes, so that there are further ranks; they never change the first.

-- tf-idf(w,d) = (1 + ln n(w,d)) * idf(w), scaled to length 1.
CREATE OR REPLACE MACRO _hierdb.top_down_vectors(query_terms) AS TABLE
WITH _unscaled AS (
    SELECT text_id, term, word, (1 + ln(n)) * idf AS n
    FROM query_table(query_terms)
    JOIN _hierdb.top_down_idfs USING (term)
)
FROM _hierdb.unit_counts('_unscaled');

-- vectors(text_id, term, weight) -> (text_id, category_id, score).
CREATE OR REPLACE MACRO _hierdb.top_down_walk(vectors, under, beam) AS TABLE
WITH RECURSIVE _inputs AS MATERIALIZED (
    SELECT text_id, term, weight AS input FROM query_table(vectors)
    UNION ALL
    SELECT DISTINCT text_id, '', 1 FROM query_table(vectors)
),
_open_routes AS (
    FROM _hierdb.top_down_routes WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
),
_weights AS MATERIALIZED (
    FROM _hierdb.top_down_weights
    SEMI JOIN _inputs USING (term)
    SEMI JOIN _open_routes USING (fork_id, class_id)
),
_walk (text_id, node_id, stopped, score) AS (
    SELECT DISTINCT text_id, -1, false, 0::DOUBLE FROM _inputs
    UNION ALL
    (
        WITH _forks AS MATERIALIZED (
            SELECT text_id, node_id AS fork_id, score FROM _walk WHERE NOT stopped
        ),
        _margins AS (
            SELECT text_id, fork_id, class_id, sum(input * weight) AS score
            FROM _forks
            JOIN _inputs USING (text_id)
            JOIN _weights USING (term, fork_id)
            GROUP BY text_id, fork_id, class_id
        )
        SELECT text_id, class_id, class_id = fork_id, score + lag
        FROM _forks
        JOIN _hierdb.trailing('_margins') USING (text_id, fork_id)
        QUALIFY row_number() OVER (
            PARTITION BY text_id ORDER BY round(score + lag, 9) DESC, class_id
        ) <= beam
    )
)
SELECT text_id, node_id AS category_id, score
FROM _walk
WHERE stopped
QUALIFY row_number() OVER (PARTITION BY text_id ORDER BY round(score, 9) DESC, node_id) <= beam;

CREATE OR REPLACE MACRO _hierdb.top_down_scores(texts, under, beam) AS TABLE
WITH _terms AS (FROM _hierdb.text_terms(texts)),
_vectors AS MATERIALIZED (FROM _hierdb.top_down_vectors('_terms')),
_ends AS (FROM _hierdb.top_down_walk('_vectors', under, beam))
FROM _hierdb.log_shares('_ends');

CREATE OR REPLACE MACRO _hierdb.top_down_parts(texts, under, beam) AS TABLE
WITH _terms AS (FROM _hierdb.text_terms(texts)),
_vectors AS MATERIALIZED (FROM _hierdb.top_down_vectors('_terms')),
_ends AS MATERIALIZED (FROM _hierdb.top_down_walk('_vectors', under, beam)),
_by_word AS MATERIALIZED (
    SELECT text_id, category_id, word, _vectors.weight * _svms.weight AS part
    FROM _ends
    JOIN _hierdb.top_down_routes USING (category_id)
    JOIN _vectors USING (text_id)
    JOIN _hierdb.top_down_weights AS _svms USING (term, fork_id, class_id)
)
FROM _hierdb.with_rest('_ends', '_by_word');
