-- texts(text_id, text) -> one row for each known word, stop words kept: its term w3, and the runs
-- w2, "w1 w2", "w2 w3" and "w1 w2 w3". A run is NULL if it would reach back past the start of the
-- text or over an unknown word.
CREATE OR REPLACE MACRO _hierdb.text_grams(texts) AS TABLE
WITH _places AS MATERIALIZED (
    SELECT text_id, unnest(words) AS word, generate_subscripts(words, 1) AS place
    FROM _hierdb.text_words(texts)
),
_histories AS (
    SELECT
        text_id, word, term,
        lag(term) OVER reading AS short_history,
        lag(term, 2) OVER reading || ' ' || lag(term) OVER reading AS long_history
    FROM _places
    LEFT JOIN _hierdb.word_terms('_places') USING (word)
    WINDOW reading AS (PARTITION BY text_id ORDER BY place)
)
SELECT *, short_history || ' ' || term AS bigram, long_history || ' ' || term AS trigram
FROM _histories
WHERE term IS NOT NULL;

-- The same as one row for each occurrence of a run: (text_id, size, gram).
CREATE OR REPLACE MACRO _hierdb.text_runs(texts) AS TABLE
FROM (
    SELECT text_id, unnest([1, 2, 3]) AS size, unnest([term, bigram, trigram]) AS gram
    FROM _hierdb.text_grams(texts)
)
WHERE gram IS NOT NULL;
