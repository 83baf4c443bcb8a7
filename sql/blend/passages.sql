-- A long text is read in passages, each of which is scored as a text of its own. In their rows,
-- text_id is the text's id times passage_room, plus the passage's number.

CREATE OR REPLACE MACRO _hierdb.passage_id(id, number) AS id::BIGINT * _hierdb.passage_room() + number;
CREATE OR REPLACE MACRO _hierdb.text_of(passage) AS passage // _hierdb.passage_room();
CREATE OR REPLACE MACRO _hierdb.is_opening(passage) AS passage % _hierdb.passage_room() = 0;

-- split_words -> (text_id, words). Passage 0 is a text's first words, followed by its keywords: the
-- known words that only the rest has, the commonest first.
CREATE OR REPLACE MACRO _hierdb.openings(split) AS TABLE
WITH _late AS (
    SELECT text_id, word, min(place) - count(*) * 4294967296 AS rarity
    FROM (
        SELECT text_id, unnest(words) AS word, unnest(range(len(words))) AS place
        FROM query_table(split)
        WHERE len(words) > _hierdb.words_read()[1]
    )
    GROUP BY text_id, word
    HAVING min(place) >= _hierdb.words_read()[1]
),
_keywords AS (
    SELECT text_id, arg_min(word, rarity, _hierdb.keywords_read()) AS keywords
    FROM _late
    SEMI JOIN _hierdb.words USING (word)
    GROUP BY text_id
)
SELECT
    _hierdb.passage_id(text_id, 0) AS text_id,
    list_concat(words[:_hierdb.words_read()[1]], keywords) AS words
FROM query_table(split)
LEFT JOIN _keywords USING (text_id);

-- The same for the others: a few that are as long as titles, and then those that start further in.
-- They are joined to their words, since slicing in a lambda would copy the whole text for each.
CREATE OR REPLACE MACRO _hierdb.further_passages(split) AS TABLE
WITH _long AS MATERIALIZED (FROM query_table(split) WHERE len(words) > _hierdb.short_text_words()),
_starts AS (
    SELECT
        text_id, len(words) - _hierdb.shortest_passage() AS last,
        list_transform(_hierdb.title_words(), lambda _: 0)
            || range(
                _hierdb.passage_steps()[1], least(last, _hierdb.early_words()), _hierdb.passage_steps()[1]
            )
            || range(_hierdb.early_words(), last, _hierdb.passage_steps()[2]) AS starts
    FROM _long
),
_places AS (
    SELECT
        text_id, number,
        unnest(range(start, start + coalesce(_hierdb.title_words()[number], _hierdb.words_read()[1]))) AS place
    FROM (SELECT text_id, unnest(starts) AS start, unnest(range(1, len(starts) + 1)) AS number FROM _starts)
)
SELECT _hierdb.passage_id(text_id, number) AS text_id, list(word ORDER BY place) AS words
FROM _places
JOIN (SELECT text_id, unnest(words) AS word, unnest(range(len(words))) AS place FROM _long) USING (text_id, place)
GROUP BY _places.text_id, number;

CREATE OR REPLACE MACRO _hierdb.penalty(passage) AS _hierdb.passage_penalties()[CASE
    WHEN _hierdb.is_opening(passage) THEN 1
    WHEN passage % _hierdb.passage_room() <= len(_hierdb.title_words()) THEN 2
    ELSE 3
END];

-- Below this score, an opening may well be front matter, or a title that its description drowns.
CREATE OR REPLACE MACRO _hierdb.doubted(with_embedding) AS
    (SELECT min(least_score) FROM _hierdb.blend_doubts WHERE semantic = with_embedding);

-- Passages' (text_id, category_id, score) -> the texts whose opening is beyond doubt.
CREATE OR REPLACE MACRO _hierdb.settled(scored) AS TABLE
SELECT DISTINCT _hierdb.text_of(text_id) AS text_id
FROM query_table(scored)
WHERE _hierdb.is_opening(text_id) AND score >= _hierdb.doubted(false);

-- The same -> (text_id, category_id, score, passage_id). A settled text has the scores of its opening.
-- In any other, a category has its best score from any passage.
CREATE OR REPLACE MACRO _hierdb.best_passages(scored, candidates) AS TABLE
WITH _settled AS (FROM _hierdb.settled(scored)),
_counting AS (
    SELECT
        text_id AS passage_id, category_id, _hierdb.is_opening(text_id) AS opens,
        score - _hierdb.penalty(text_id) AS counted
    FROM query_table(scored)
    WHERE opens OR _hierdb.text_of(text_id) NOT IN (FROM _settled)
),
_best AS (
    SELECT
        _hierdb.text_of(passage_id) AS text_id, category_id, max(counted) AS score,
        arg_max(passage_id, counted) AS passage_id, bool_and(opens) AS only_opens
    FROM _counting
    GROUP BY text_id, category_id
)
SELECT text_id, category_id, score, passage_id
FROM _best, _hierdb.wanted_candidates(candidates)
QUALIFY bool_and(only_opens) OVER (PARTITION BY text_id)
    OR row_number() OVER (PARTITION BY text_id ORDER BY round(score, 6) DESC, category_id) <= wanted;
