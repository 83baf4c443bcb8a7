-- A text that equals an example, a name or an alias, apart from case, accents and spacing.

-- A text's bag is the sum of this over its first words, so it does not depend on their order. In
-- scripts without spaces, the pairs of characters would tell the order, and so add nothing.
CREATE OR REPLACE MACRO _hierdb.word_hash(word) AS
    CASE WHEN _hierdb.is_character_pair(word) THEN 0 ELSE (md5_number_lower(word) >> 10)::BIGINT END;

-- Folded texts, and their split_words -> (text_id, text, bag)
CREATE OR REPLACE MACRO _hierdb.bags(folded, split) AS TABLE
SELECT text_id, text, coalesce(bag, 0)::BIGINT AS bag
FROM query_table(folded)
LEFT JOIN (
    SELECT text_id, sum(_hierdb.word_hash(word)) AS bag
    FROM (SELECT text_id, unnest(words[:_hierdb.words_read()[1]]) AS word FROM query_table(split))
    GROUP BY text_id
) USING (text_id);

-- -> (text_id, category_id, is_example, share): the categories that a text matches, by weight.
-- In a multi-label model, each has a whole share if it has half the weight of the heaviest.
-- What was taught goes before a name. The bag is the cheap test, and the only one in an export.
CREATE OR REPLACE MACRO _hierdb.exact_matches(folded, split, under) AS TABLE
WITH _equal AS (
    SELECT text_id, category_id, is_example, sum(weight) AS weight
    FROM _hierdb.bags(folded, split)
    JOIN _hierdb.blend_exact USING (bag)
    WHERE (fingerprint IS NULL OR fingerprint = _hierdb.fingerprint(text))
        AND (under IS NULL OR category_id IN (FROM _hierdb.branch(under)))
    GROUP BY ALL
)
SELECT
    text_id, category_id, is_example,
    CASE
        WHEN _hierdb.is_multi_label() AND is_example THEN least(1, 2 * weight / max(weight) OVER alike)
        ELSE weight / sum(weight) OVER alike
    END AS share
FROM _equal
WINDOW alike AS (PARTITION BY text_id, is_example)
QUALIFY is_example = bool_or(is_example) OVER (PARTITION BY text_id);
