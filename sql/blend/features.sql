-- How the default method reads a text. Kind 0 is a stem, 1 two stems in a row, 2 a 4-gram.

-- The start of a text says most: a title, a subject line, the head of a definition.
CREATE OR REPLACE MACRO _hierdb.emphasis(place) AS 1 + 2 / (1 + place / 10);

-- Added to a text's length as one more entry, so that a few weak features give weak signals.
CREATE OR REPLACE MACRO _hierdb.padding(categories) AS 3 * ln(categories + 1);

-- How many examples a document of some weight counts as. Without the logarithm, one text that is
-- repeated often would drown the rest of its category.
CREATE OR REPLACE MACRO _hierdb.counts_as(of_weight) AS log2(1 + of_weight::DOUBLE);

-- "pear" gives _pea, pear and ear_.
CREATE OR REPLACE MACRO _hierdb.grams(words) AS TABLE
SELECT
    word,
    substring(padded, unnest(range(1, greatest(2, length(padded) + 2 - size))), size) AS feature
FROM (
    SELECT
        word, '_' || left(word, _hierdb.letters_read()) || '_' AS padded,
        _hierdb.gram_length() AS size
    FROM query_table(words)
);

-- "concretepumping" gives concret and pump: the common stems inside a word, but for those
-- inside another.
CREATE OR REPLACE MACRO _hierdb.pieces(words) AS TABLE
WITH _spans AS (
    SELECT
        word, head, start,
        unnest(range(
            _hierdb.shortest_piece(), least(_hierdb.longest_piece(), length(head) - start + 1) + 1
        )) AS size
    FROM (
        SELECT
            word, left(word, _hierdb.letters_read()) AS head,
            unnest(range(1, length(head) + 2 - _hierdb.shortest_piece())) AS start
        FROM query_table(words)
    )
),
_longest AS (
    SELECT word, start, max(feature) AS feature, start + max(size) AS reach
    FROM (SELECT word, start, size, substring(head, start, size) AS feature FROM _spans)
    SEMI JOIN _hierdb.blend_pieces USING (feature)
    GROUP BY word, start
)
SELECT word, feature
FROM _longest
QUALIFY reach > coalesce(
    max(reach) OVER (PARTITION BY word ORDER BY start
        ROWS BETWEEN _hierdb.longest_piece() PRECEDING AND 1 PRECEDING), 0
);

-- passages(text_id, words) -> (text_id, place, word, words): places count from 0 up to `words`.
CREATE OR REPLACE MACRO _hierdb.placed_words(passages) AS TABLE
SELECT text_id, unnest(range(len(list))) AS place, unnest(list) AS word, len(list) AS words
FROM (SELECT text_id, words AS list FROM query_table(passages));

-- understood_words -> each text's distinct known features, weighed by where they first occur. `unit`
-- scales a text's idf vector of one kind to length 1, and `share` its squares to sum 1.
CREATE OR REPLACE MACRO _hierdb.text_features(placed) AS TABLE
WITH _stems AS MATERIALIZED (
    SELECT text_id, place, term FROM query_table(placed) WHERE term IS NOT NULL
),
_leading AS MATERIALIZED (FROM query_table(placed) WHERE place < _hierdb.words_read()[3]),
_leading_words AS MATERIALIZED (SELECT DISTINCT word, term FROM _leading),
_rare_words AS (FROM _leading_words ANTI JOIN _hierdb.blend_pieces ON feature = term),
_within_words AS (
    SELECT word, 0 AS kind, feature FROM _hierdb.pieces('_rare_words')
    UNION ALL
    SELECT word, 2, feature FROM _hierdb.grams('_leading_words')
),
_occurrences AS (
    SELECT text_id, place, 0 AS kind, term AS feature FROM _stems
    UNION ALL
    SELECT this.text_id, this.place, 1, previous.term || ' ' || this.term
    FROM _stems AS this
    JOIN _stems AS previous ON previous.text_id = this.text_id AND previous.place + 1 = this.place
    WHERE this.place < _hierdb.words_read()[2]
    UNION ALL
    SELECT text_id, place, kind, feature FROM _leading JOIN _within_words USING (word)
),
_found AS (
    SELECT text_id, feature_id, kind, idf, min(place) AS place
    FROM (SELECT * REPLACE (kind::TINYINT AS kind) FROM _occurrences)
    JOIN _hierdb.blend_features USING (feature, kind)
    GROUP BY ALL
)
SELECT
    text_id, feature_id, kind, place,
    _hierdb.emphasis(place) AS emphasis,
    sqrt(padding ^ 2 + sum((emphasis * idf) ^ 2) OVER (PARTITION BY text_id, kind)) AS norm,
    emphasis / norm AS unit,
    unit / norm AS share
FROM _found, (SELECT _hierdb.padding(count(*)) AS padding FROM _hierdb.blend_categories);
