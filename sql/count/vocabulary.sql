-- The words that the model holds once work_word_counts is applied; new ones have no term yet.
CREATE OR REPLACE TEMP TABLE work_taxonomy_words AS
WITH _taxonomy_texts AS (
    SELECT {'category_id': category_id, 'part': part} AS text_id, text
    FROM (
        SELECT category_id, name, array_to_string(aliases, ' ') AS aliases, description
        FROM _hierdb.categories
    )
    UNPIVOT (text FOR part IN (name, aliases, description))
)
SELECT text_id.category_id, text_id.part, words FROM _hierdb.text_words('_taxonomy_texts');

CREATE OR REPLACE TEMP TABLE work_vocabulary AS
SELECT word, any_value(term) AS term, sum(n)::BIGINT AS n, bool_or(in_taxonomy) AS in_taxonomy
FROM (
    SELECT word, term, n, false AS in_taxonomy FROM _hierdb.words
    UNION ALL
    SELECT word, NULL, n, false FROM work_word_counts
    UNION ALL
    SELECT unnest(words), NULL, 0, true FROM work_taxonomy_words
)
GROUP BY word;
