-- Naive Bayes among the classes of a fork, on single terms or on trigrams:
--
--     score(d,c) = ln P(c) + sum over the places of d of  ln S(w3 | w1 w2, c)
--
-- P(c) is the class's share of the documents. A place counts only if its term w3 is among the fork's
-- `features` best by chi-square. Dividing S by P(w3|COL) changes all classes alike, and makes a
-- word's part say how much better the class explains it than the collection does.

-- On single terms no place has a history, so S is Pdir. On trigrams, stupid back-off:
--
--     S(w3 | w1 w2) = n(w1 w2 w3) / n(w1 w2)  if that trigram occurs,  else back_off * S(w3 | w2)
--
-- A count is NULL where the place has no such history.
CREATE OR REPLACE MACRO _hierdb.backed_off(n_run, n_history, shorter, back_off) AS
    CASE WHEN n_run > 0 THEN n_run / n_history WHEN n_run = 0 THEN back_off * shorter ELSE shorter END;

-- The distinct places of each text, and how often each occurs.
CREATE OR REPLACE MACRO _hierdb.bayes_places(texts, query_terms, grams) AS TABLE
SELECT text_id, word, term, n, p_collection FROM query_table(query_terms) WHERE grams = 'terms'
UNION ALL BY NAME
SELECT
    text_id, term, short_history, long_history, bigram, trigram, p_collection,
    min(word) AS word,
    count(*) AS n
FROM _hierdb.text_grams(texts)
JOIN _hierdb.gram_terms USING (term)
WHERE grams = 'trigrams'
GROUP BY ALL;

-- members(text_id, fork_id, class_id, category_id) -> each class's P(c) and |c|.
CREATE OR REPLACE MACRO _hierdb.bayes_sizes(members, grams) AS TABLE
SELECT
    text_id, fork_id, class_id,
    sum(documents) / sum(sum(documents)) OVER (PARTITION BY text_id, fork_id) AS prior,
    sum(CASE WHEN grams = 'terms' THEN _plain.length ELSE _with_stop_words.length END)::BIGINT
        AS length
FROM query_table(members)
JOIN _hierdb.category_sizes AS _plain USING (category_id)
JOIN _hierdb.gram_lengths AS _with_stop_words USING (category_id)
GROUP BY text_id, fork_id, class_id;

-- The best terms of each fork, with any that tie with the last:
--
--     chi-square(w) = sum over classes of (n(w,c) - E)^2 / E,    E = n(w) * P(c)
--                   = sum over the classes that hold w of n(w,c)^2 / E  -  n(w)
CREATE OR REPLACE MACRO _hierdb.chi_square_terms(members, sizes, counts, features) AS TABLE
WITH _observed AS (
    SELECT text_id, fork_id, class_id, gram AS term, sum(n)::DOUBLE AS n
    FROM query_table(members)
    JOIN (FROM query_table(counts) WHERE size = 1) USING (category_id)
    GROUP BY text_id, fork_id, class_id, gram
),
_tested AS (
    SELECT text_id, fork_id, term, round(sum(n * n / prior) / sum(n) - sum(n), 6) AS chi_square
    FROM _observed
    JOIN query_table(sizes) USING (text_id, fork_id, class_id)
    GROUP BY text_id, fork_id, term
)
SELECT text_id, fork_id, term
FROM _tested
QUALIFY rank() OVER (PARTITION BY text_id, fork_id ORDER BY chi_square DESC) <= features;

-- (text_id, fork_id, class_id, word, part), where the part with no word is ln P(c).
-- A back_off of 0 selects add-one smoothing of the longest run in its place.
CREATE OR REPLACE MACRO _hierdb.bayes_parts(
    texts, query_terms, classes, grams, features, mu, back_off
) AS TABLE
WITH _counts AS NOT MATERIALIZED (
    SELECT 1 AS size, term AS gram, category_id, n FROM _hierdb.term_counts WHERE grams = 'terms'
    UNION ALL
    SELECT size, gram, category_id, n FROM _hierdb.gram_counts WHERE grams = 'trigrams'
),
_members AS MATERIALIZED (FROM query_table(classes) WHERE is_contested),
_sizes AS MATERIALIZED (FROM _hierdb.bayes_sizes('_members', grams)),
_all_places AS MATERIALIZED (FROM _hierdb.bayes_places(texts, query_terms, grams)),
_places AS MATERIALIZED (
    FROM _all_places
    JOIN _hierdb.chi_square_terms('_members', '_sizes', '_counts', features) USING (text_id, term)
    WHERE features > 0
    UNION ALL BY NAME
    FROM _all_places
    JOIN (SELECT DISTINCT text_id, fork_id FROM _sizes) USING (text_id)
    WHERE features = 0
),
_wanted AS MATERIALIZED (
    SELECT DISTINCT
        text_id, fork_id, unnest([term, short_history, long_history, bigram, trigram]) AS gram
    FROM _places
),
_known AS MATERIALIZED (
    FROM _counts
    SEMI JOIN _members USING (category_id)
    SEMI JOIN _wanted USING (gram)
),
_held AS MATERIALIZED (
    SELECT text_id, fork_id, class_id, gram, sum(n)::BIGINT AS n
    FROM _wanted
    JOIN _members USING (text_id, fork_id)
    JOIN _known USING (gram, category_id)
    GROUP BY text_id, fork_id, class_id, gram
),
_counted AS (
    SELECT
        text_id, fork_id, class_id, word, n, p_collection, length,
        coalesce(held_term, 0) AS n_term,
        CASE WHEN bigram IS NOT NULL THEN coalesce(held_bigram, 0) END AS n_bigram,
        CASE WHEN bigram IS NOT NULL THEN coalesce(held_short, 0) END AS n_short,
        CASE WHEN trigram IS NOT NULL THEN coalesce(held_trigram, 0) END AS n_trigram,
        CASE WHEN trigram IS NOT NULL THEN coalesce(held_long, 0) END AS n_long
    FROM _places
    JOIN _sizes USING (text_id, fork_id)
    LEFT JOIN _held AS _1 (text_id, fork_id, class_id, term, held_term)
        USING (text_id, fork_id, class_id, term)
    LEFT JOIN _held AS _2 (text_id, fork_id, class_id, short_history, held_short)
        USING (text_id, fork_id, class_id, short_history)
    LEFT JOIN _held AS _3 (text_id, fork_id, class_id, bigram, held_bigram)
        USING (text_id, fork_id, class_id, bigram)
    LEFT JOIN _held AS _4 (text_id, fork_id, class_id, long_history, held_long)
        USING (text_id, fork_id, class_id, long_history)
    LEFT JOIN _held AS _5 (text_id, fork_id, class_id, trigram, held_trigram)
        USING (text_id, fork_id, class_id, trigram)
),
_smoothed AS (
    SELECT
        *,
        _hierdb.dirichlet(n_term, length, p_collection, mu, 0) AS s_term,
        _hierdb.backed_off(n_bigram, n_short, s_term, back_off) AS s_bigram,
        _hierdb.backed_off(n_trigram, n_long, s_bigram, back_off) AS s_trigram,
        (coalesce(n_trigram, n_bigram, n_term) + 1) / (coalesce(n_long, n_short, length) + terms)
            AS add_one
    FROM _counted, (SELECT count(*) AS terms FROM _hierdb.gram_terms)
)
SELECT
    text_id, fork_id, class_id, word,
    n * ln(CASE WHEN grams = 'trigrams' AND back_off = 0 THEN add_one ELSE s_trigram END / p_collection)
        AS part
FROM _smoothed
UNION ALL
SELECT text_id, fork_id, class_id, NULL, ln(prior) FROM _sizes;

-- parts(text_id, fork_id, class_id, part) -> each class's score.
CREATE OR REPLACE MACRO _hierdb.class_scores(parts) AS TABLE
SELECT text_id, fork_id, class_id, sum(part) AS score
FROM query_table(parts)
GROUP BY text_id, fork_id, class_id;
