-- Split the taxonomy into words, and gather the words of work_word_counts.
CREATE OR REPLACE TEMP TABLE work_taxonomy_words AS
WITH _taxonomy_texts AS (
    SELECT {'category_id': category_id, 'part': part} AS text_id, text
    FROM (
        SELECT category_id, name, array_to_string(aliases, ' ') AS aliases, description
        FROM _hierdb.categories
    )
    UNPIVOT (text FOR part IN (name, aliases, description))
)
SELECT text_id.category_id, text_id.part, spelling, _hierdb.unaccented(spelling) AS word
FROM (SELECT text_id, unnest(words) AS spelling FROM _hierdb.text_spellings('_taxonomy_texts'));

-- The words that the change touches, with their new counts. Those not seen before have no term yet.
-- Of a word's spellings, the commonest with accents is the one to stem.
CREATE OR REPLACE TEMP TABLE work_vocabulary AS
WITH spellings AS (
    SELECT _hierdb.unaccented(spelling) AS word, spelling, sum(n) AS n
    FROM (
        SELECT spelling, n FROM work_word_counts
        UNION ALL
        SELECT spelling, 0
        FROM work_taxonomy_words
        SEMI JOIN work_changed_categories USING (category_id)
    )
    GROUP BY spelling
),
accented AS (
    SELECT word, arg_max(spelling, (n, spelling)) AS spelling
    FROM spellings
    WHERE spelling <> word
    GROUP BY word
)
SELECT word, coalesce(spelling, word) AS spelling, term, coalesce(n, 0) + change AS n
FROM (SELECT word, sum(n)::BIGINT AS change FROM spellings GROUP BY word)
LEFT JOIN accented USING (word)
LEFT JOIN _hierdb.words USING (word);
