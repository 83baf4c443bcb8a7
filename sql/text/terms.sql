-- Words to terms. A known word has its stem stored. An unseen one takes the longest known stem
-- that it spells with an ending: "apples" finds "appl" although training only saw "apple".

CREATE OR REPLACE MACRO _hierdb.shortest_stem() AS 3;

-- wanted(word) -> (word, term), for the distinct words that have a term.
CREATE OR REPLACE MACRO _hierdb.word_terms(wanted) AS TABLE
WITH _distinct_words AS MATERIALIZED (
    SELECT DISTINCT word FROM query_table(wanted)
),
_known AS MATERIALIZED (
    SELECT word, term FROM _hierdb.words SEMI JOIN _distinct_words USING (word)
),
_guesses AS (
    SELECT word, left(word, length(word) - length(ending)) AS term
    FROM _distinct_words
    ANTI JOIN _known USING (word)
    JOIN _hierdb.endings ON ends_with(word, ending)
    WHERE length(word) - length(ending) >= _hierdb.shortest_stem()
)
SELECT word, term FROM _known
UNION ALL
-- One word's stems are prefixes of each other, so the greatest is the longest.
SELECT word, max(term) FROM _guesses SEMI JOIN _hierdb.terms USING (term) GROUP BY word;

-- texts(text_id, text) -> one row for each known term of a text, stop words left out:
-- n = n(w,d), p_text = P(w|d), and a word of the text to show for it.
CREATE OR REPLACE MACRO _hierdb.text_terms(texts) AS TABLE
WITH _content_words AS MATERIALIZED (
    SELECT text_id, word
    FROM (SELECT text_id, unnest(words) AS word FROM _hierdb.text_words(texts))
    ANTI JOIN _hierdb.stop_words USING (word)
),
_counted AS (
    SELECT text_id, term, min(word) AS word, count(*) AS n
    FROM _content_words
    JOIN _hierdb.word_terms('_content_words') USING (word)
    GROUP BY text_id, term
)
SELECT
    text_id, term, word, n, categories, p_collection,
    n / sum(n) OVER (PARTITION BY text_id) AS p_text
FROM _counted
JOIN _hierdb.terms USING (term);
