-- Deep classification: search (deep/search.sql), prune (deep/classes.sql), choose (deep/bayes.sql).

-- True, or an error that says which argument SQL cannot serve.
CREATE OR REPLACE MACRO _hierdb.check_deep(search, training, classifier, grams) AS
    CASE
        WHEN search NOT IN ('categories', 'documents', 'bm25') THEN
            error('hierdb: search must be categories, documents or bm25')
        WHEN training NOT IN ('ancestors', 'flat', 'top-down') THEN
            error('hierdb: training must be ancestors, flat or top-down')
        WHEN grams NOT IN ('terms', 'trigrams') THEN error('hierdb: grams must be terms or trigrams')
        WHEN classifier <> 'bayes' THEN error(
            'hierdb: an SVM is trained for each text, which needs Python; '
            || 'in SQL, pass classifier := ''bayes'''
        )
        ELSE true
    END;

CREATE OR REPLACE MACRO _hierdb.deep_scores(
    texts, under, search, candidates, k1, b, training, height, classifier, grams, features, mu,
    back_off, cost
) AS TABLE
WITH _terms AS MATERIALIZED (
    FROM _hierdb.text_terms(texts) WHERE _hierdb.check_deep(search, training, classifier, grams)
),
_hits AS (FROM _hierdb.deep_search('_terms', under, search, candidates, k1, b)),
_classes AS MATERIALIZED (FROM _hierdb.deep_classes('_hits', under, training, height)),
_parts AS (FROM _hierdb.bayes_parts(texts, '_terms', '_classes', grams, features, mu, back_off)),
_class_scores AS (FROM _hierdb.class_scores('_parts')),
_ends AS (FROM _hierdb.deep_walk('_classes', '_class_scores'))
FROM _hierdb.log_shares('_ends');

CREATE OR REPLACE MACRO _hierdb.deep_parts(
    texts, under, search, candidates, k1, b, training, height, classifier, grams, features, mu,
    back_off, cost
) AS TABLE
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms(texts)),
_hits AS (FROM _hierdb.deep_search('_terms', under, search, candidates, k1, b)),
_classes AS MATERIALIZED (FROM _hierdb.deep_classes('_hits', under, training, height)),
_parts AS MATERIALIZED (
    FROM _hierdb.bayes_parts(texts, '_terms', '_classes', grams, features, mu, back_off)
),
_class_scores AS (FROM _hierdb.class_scores('_parts')),
_ends AS (FROM _hierdb.deep_walk('_classes', '_class_scores')),
_by_word AS MATERIALIZED (
    SELECT text_id, category_id, word, part
    FROM _classes
    JOIN _parts USING (text_id, fork_id, class_id)
    WHERE is_answer AND word IS NOT NULL
)
FROM _hierdb.with_rest('_ends', '_by_word');
