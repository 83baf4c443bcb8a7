-- Count the words of the rows $start up to $stop of work_changes(category_id, text, sign).
-- A spelling and a category can have a row from each such slice.
CREATE TEMP TABLE IF NOT EXISTS work_word_counts (spelling VARCHAR, category_id INTEGER, n BIGINT);

INSERT INTO work_word_counts
WITH _changes AS (
    SELECT {'category_id': category_id, 'sign': sign} AS text_id, text
    FROM work_changes
    WHERE rowid >= $start AND rowid < $stop
)
SELECT spelling, text_id.category_id, sum(text_id.sign)
FROM (SELECT text_id, unnest(words) AS spelling FROM _hierdb.text_spellings('_changes'))
GROUP BY spelling, text_id.category_id;
