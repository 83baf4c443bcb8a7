-- Count the words of work_changes(category_id, text, sign).
CREATE OR REPLACE TEMP TABLE work_word_counts AS
WITH _changes AS (
    SELECT {'category_id': category_id, 'sign': sign} AS text_id, text FROM work_changes
)
SELECT word, category_id, sum(sign)::BIGINT AS n
FROM (SELECT text_id.category_id, text_id.sign, unnest(words) AS word FROM _hierdb.text_words('_changes'))
GROUP BY word, category_id;
