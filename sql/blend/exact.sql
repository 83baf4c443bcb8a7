-- A text that equals an example, a name or an alias, apart from case, accents and spacing.

-- A text's bag is the sum of this over the words read, so it does not depend on their order.
CREATE OR REPLACE MACRO _hierdb.word_hash(word) AS (md5_number_lower(word) >> 10)::BIGINT;

-- texts, and their placed_words -> (text_id, text, bag)
CREATE OR REPLACE MACRO _hierdb.bags(texts, placed) AS TABLE
SELECT text_id, text, coalesce(bag, 0)::BIGINT AS bag
FROM query_table(texts)
LEFT JOIN (
    SELECT text_id, sum(_hierdb.word_hash(word)) AS bag FROM query_table(placed) GROUP BY text_id
) USING (text_id);

-- -> (text_id, category_id, is_example, share): the categories that a text matches, by weight.
-- What was taught goes before a name. The bag is the cheap test, and the only one in an export.
CREATE OR REPLACE MACRO _hierdb.exact_matches(texts, placed, under) AS TABLE
WITH _same_words AS (
    SELECT {'text_id': text_id, 'entry': entry} AS text_id, text
    FROM _hierdb.bags(texts, placed)
    JOIN _hierdb.blend_exact AS entry USING (bag)
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
),
_equal AS (
    SELECT
        text_id.text_id AS asker, text_id.entry.category_id, text_id.entry.is_example,
        sum(text_id.entry.weight) AS weight
    FROM _hierdb.fingerprints('_same_words')
    WHERE text_id.entry.fingerprint IS NULL OR text_id.entry.fingerprint = fingerprint
    GROUP BY ALL
)
SELECT
    asker AS text_id, category_id, is_example,
    weight / sum(weight) OVER (PARTITION BY asker, is_example) AS share
FROM _equal
QUALIFY is_example = bool_or(is_example) OVER (PARTITION BY asker);
