-- A word that the model does not know counts as a known one that is one edit away: a letter
-- changed, missing or added, or two letters swapped.

-- unknown(word) -> (word, meant, term). A pattern's ? stands for any one letter.
CREATE OR REPLACE MACRO _hierdb.respellings(unknown) AS TABLE
WITH _misspelt AS MATERIALIZED (
    FROM query_table(unknown)
    ANTI JOIN _hierdb.blend_spellings USING (word)
    WHERE length(word) BETWEEN _hierdb.shortest_respelt() AND _hierdb.letters_read()
        AND NOT regexp_matches(word, '[0-9]')
),
_edits AS (
    SELECT
        word,
        unnest([
            head || '?' || tail[2:], head || '?' || tail,
            head || tail[2:], head || tail[2:2] || tail[1:1] || tail[3:]
        ]) AS pattern
    FROM (
        SELECT word, left(word, i) AS head, substring(word, i + 1) AS tail
        FROM (SELECT word, unnest(range(length(word) + 1)) AS i FROM _misspelt)
    )
),
-- One edit leaves either the first two letters or the last two as they are.
_near AS (
    SELECT word AS meant, term, rank, unnest(range(length(word) + 1)) AS i
    FROM _hierdb.blend_spellings
    WHERE left(word, 2) IN (SELECT left(word, 2) FROM _misspelt)
        OR right(word, 2) IN (SELECT right(word, 2) FROM _misspelt)
)
SELECT word, arg_min(meant, rank) AS meant, arg_min_null(term, rank) AS term
FROM _edits
JOIN _near ON pattern = CASE
    WHEN i = 0 THEN meant ELSE left(meant, i - 1) || '?' || substring(meant, i + 1)
END
GROUP BY word;

-- placed_words -> the same rows, with the word that was `meant`, and its `term` if it has one.
CREATE OR REPLACE MACRO _hierdb.understood_words(placed) AS TABLE
WITH _stemmed AS MATERIALIZED (
    FROM query_table(placed) LEFT JOIN _hierdb.word_terms(placed) USING (word)
),
_unknown AS (SELECT DISTINCT word FROM _stemmed WHERE term IS NULL AND place < _hierdb.words_respelt())
SELECT
    text_id, place, words, word,
    CASE WHEN place < _hierdb.words_respelt() THEN coalesce(meant, word) ELSE word END AS meant,
    CASE WHEN place < _hierdb.words_respelt() THEN coalesce(_stemmed.term, respelt.term) ELSE _stemmed.term END AS term
FROM _stemmed
LEFT JOIN _hierdb.respellings('_unknown') AS respelt USING (word);
