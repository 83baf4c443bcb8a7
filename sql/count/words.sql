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
SELECT text_id.category_id, text_id.part, unnest(words) AS word
FROM _hierdb.text_words('_taxonomy_texts');

-- The words that the change touches, with their new counts. Those not seen before have no term yet.
CREATE OR REPLACE TEMP TABLE work_vocabulary AS
WITH touched AS (
    SELECT word, sum(n)::BIGINT AS change
    FROM (
        SELECT word, n FROM work_word_counts
        UNION ALL
        SELECT word, 0 FROM work_taxonomy_words SEMI JOIN work_changed_categories USING (category_id)
    )
    GROUP BY word
)
SELECT word, term, coalesce(n, 0) + change AS n FROM touched LEFT JOIN _hierdb.words USING (word);
