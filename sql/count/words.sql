-- Split work_changes(category_id, text, sign) into words. A sign of -1 takes a document away.
CREATE OR REPLACE TEMP TABLE work_document_words AS
WITH _changes AS (
    SELECT {'category_id': category_id, 'sign': sign} AS text_id, text FROM work_changes
)
SELECT text_id.category_id, text_id.sign, words FROM _hierdb.text_words('_changes');

CREATE OR REPLACE TEMP TABLE work_word_counts AS
SELECT word, category_id, sum(sign)::BIGINT AS n
FROM (SELECT category_id, sign, unnest(words) AS word FROM work_document_words)
GROUP BY word, category_id;
