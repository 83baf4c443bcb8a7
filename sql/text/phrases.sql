-- Finding a concept graph's names in texts.

-- texts(text_id, text) -> (text_id, words). In scripts without spaces a phrase is a run of single
-- characters, so the pairs that text_words adds are left out.
CREATE OR REPLACE MACRO _hierdb.phrase_words(texts) AS TABLE
SELECT
    text_id,
    list_filter(
        words, lambda word: length(word) <> 2 OR NOT regexp_matches(word, _hierdb.unspaced())
    ) AS words
FROM _hierdb.text_words(texts);

-- names(text) -> (name, phrase), for the names that have a word.
CREATE OR REPLACE MACRO _hierdb.name_phrases(names) AS TABLE
WITH _names AS (SELECT DISTINCT text AS text_id, text FROM query_table(names))
SELECT text_id AS name, array_to_string(words, ' ') AS phrase
FROM _hierdb.phrase_words('_names')
WHERE len(words) > 0;

-- phrases(phrase) -> (word, longest): which words start a phrase of several, and of how many at most.
CREATE OR REPLACE MACRO _hierdb.phrase_starts(phrases) AS TABLE
SELECT words[1] AS word, max(len(words)) AS longest
FROM (SELECT string_split(phrase, ' ') AS words FROM query_table(phrases))
WHERE len(words) BETWEEN 2 AND 8
GROUP BY word;

-- texts, phrases(phrase_id, phrase, stem) and their starts -> (text_id, phrase_id, n).
--
-- A run of up to 8 words matches the phrase that it spells, or else the longest stem that it spells
-- with an ending: "smart phones" finds "smart phone". A stop word alone matches nothing. "Longest
-- match" means that a match inside a longer one is dropped; two that only overlap both count.
CREATE OR REPLACE MACRO _hierdb.longest_matches(texts, phrases, starts) AS TABLE
WITH _placed AS (
    SELECT text_id, unnest(words) AS word, generate_subscripts(words, 1) AS start
    FROM _hierdb.phrase_words(texts)
),
_ahead AS MATERIALIZED (
    SELECT
        text_id, word, start,
        [
            word, lead(word, 1) OVER onward, lead(word, 2) OVER onward, lead(word, 3) OVER onward,
            lead(word, 4) OVER onward, lead(word, 5) OVER onward, lead(word, 6) OVER onward,
            lead(word, 7) OVER onward
        ] AS words
    FROM _placed
    WINDOW onward AS (PARTITION BY text_id ORDER BY start)
),
_runs AS MATERIALIZED (
    SELECT text_id, start, start AS finish, word AS run, word AS last_word
    FROM _ahead
    ANTI JOIN _hierdb.stop_words USING (word)
    UNION ALL
    SELECT text_id, start, start + size - 1, array_to_string(words[:size], ' '), words[size]
    FROM (
        SELECT text_id, start, words, unnest(range(2, longest + 1)) AS size
        FROM _ahead
        JOIN query_table(starts) USING (word)
    )
    WHERE words[size] IS NOT NULL
),
_cuts AS (
    SELECT last_word, length(ending) AS cut
    FROM (SELECT DISTINCT last_word FROM _runs)
    JOIN _hierdb.endings ON ends_with(last_word, ending) AND length(last_word) - length(ending) >= 3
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
    SELECT text_id, start, max(finish) AS finish, arg_max(phrase_id, finish) AS phrase_id
    FROM _runs
    JOIN _known_runs USING (run)
    GROUP BY text_id, start
),
_outermost AS (
    SELECT text_id, phrase_id
    FROM _longest_by_start
    QUALIFY finish > coalesce(max(finish) OVER (
        PARTITION BY text_id ORDER BY start ROWS BETWEEN 7 PRECEDING AND 1 PRECEDING
    ), 0)
)
SELECT text_id, phrase_id, count(*) AS n FROM _outermost GROUP BY text_id, phrase_id;
