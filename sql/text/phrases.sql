-- Finding a concept graph's names in texts.

-- texts(text_id, text) -> (text_id, words). In scripts without spaces a phrase is a run of single
-- characters, so the pairs that text_words adds are left out.
CREATE OR REPLACE MACRO _hierdb.phrase_words(texts) AS TABLE
SELECT text_id, list_filter(words, lambda word: NOT _hierdb.is_character_pair(word)) AS words
FROM _hierdb.text_words(texts);

-- names(text) -> (name, phrase), for the names that have a word.
CREATE OR REPLACE MACRO _hierdb.name_phrases(names) AS TABLE
WITH _names AS (SELECT DISTINCT text AS text_id, text FROM query_table(names))
SELECT text_id AS name, array_to_string(words, ' ') AS phrase
FROM _hierdb.phrase_words('_names')
WHERE len(words) > 0;

-- phrases(phrase) -> (opening, longest): the first word of each phrase of two, the first two words
-- of each longer one, and the most words that open so.
CREATE OR REPLACE MACRO _hierdb.phrase_starts(phrases) AS TABLE
SELECT
    CASE WHEN len(words) = 2 THEN words[1] ELSE words[1] || ' ' || words[2] END AS opening,
    max(len(words)) AS longest
FROM (SELECT string_split(phrase, ' ') AS words FROM query_table(phrases))
WHERE len(words) BETWEEN 2 AND 8
GROUP BY opening;

-- texts, phrases(phrase_id, phrase, stem) and their starts -> (text_id, phrase_id, n, run).
--
-- A run of up to 8 words matches the phrase that it spells, or else the longest stem that it spells
-- with an ending: "smart phones" finds "smart phone". A stop word alone matches nothing. "Longest
-- match" means that a match inside a longer one is dropped; two that only overlap both count.
CREATE OR REPLACE MACRO _hierdb.longest_matches(texts, phrases, starts) AS TABLE
WITH _worded AS MATERIALIZED (FROM _hierdb.phrase_words(texts)),
_ahead AS NOT MATERIALIZED (
    SELECT
        text_id, generate_subscripts(words, 1) AS start,
        unnest(words) AS w1, unnest(words[2:]) AS w2, unnest(words[3:]) AS w3,
        unnest(words[4:]) AS w4, unnest(words[5:]) AS w5, unnest(words[6:]) AS w6,
        unnest(words[7:]) AS w7, unnest(words[8:]) AS w8
    FROM _worded
),
_runs AS MATERIALIZED (
    SELECT text_id, start, start AS finish, w1 AS run, w1 AS last_word
    FROM _ahead
    WHERE w1 NOT IN (FROM _hierdb.stop_words)
    UNION ALL
    SELECT text_id, start, start + 1, w1 || ' ' || w2, w2
    FROM _ahead
    WHERE w2 IS NOT NULL AND w1 IN (SELECT opening FROM query_table(starts))
    UNION ALL
    SELECT text_id, start, start + size - 1, array_to_string(words[:size], ' '), words[size]
    FROM (
        SELECT
            text_id, start,
            [w1, w2, w3, w4, w5, w6, w7, w8] AS words,
            unnest(range(3, longest + 1)) AS size
        FROM _ahead
        JOIN query_table(starts) ON opening = w1 || ' ' || w2
    )
    WHERE words[size] IS NOT NULL
),
_cuts AS (
    SELECT last_word, length(ending) AS cut
    FROM (SELECT DISTINCT last_word FROM _runs)
    JOIN _hierdb.endings ON ends_with(last_word, ending)
    WHERE length(last_word) - length(ending) >= _hierdb.shortest_stem()
),
_distinct_runs AS MATERIALIZED (SELECT DISTINCT run, last_word FROM _runs),
_readings AS (
    SELECT run, phrase_id, -1 AS cut, phrase
    FROM _distinct_runs
    JOIN query_table(phrases) ON phrase = run
    UNION ALL
    SELECT run, phrase_id, cut, phrase
    FROM (
        SELECT run, cut, left(run, length(run) - cut) AS stem
        FROM _distinct_runs
        JOIN _cuts USING (last_word)
    )
    JOIN query_table(phrases) USING (stem)
),
_known_runs AS (
    SELECT run, arg_min(phrase_id, (cut, length(phrase), phrase)) AS phrase_id
    FROM _readings
    GROUP BY run
),
_longest_by_start AS (
    SELECT
        text_id, start, max(finish) AS finish,
        arg_max(phrase_id, finish) AS phrase_id, arg_max(run, finish) AS run
    FROM _runs
    JOIN _known_runs USING (run)
    GROUP BY text_id, start
),
_outermost AS (
    SELECT text_id, phrase_id, run
    FROM _longest_by_start
    QUALIFY finish > coalesce(max(finish) OVER (
        PARTITION BY text_id ORDER BY start ROWS BETWEEN 7 PRECEDING AND 1 PRECEDING
    ), 0)
)
SELECT text_id, phrase_id, count(*) AS n, min(run) AS run FROM _outermost GROUP BY text_id, phrase_id;
