-- Store a language's stop words and endings, spelled as texts will be.
INSERT INTO _hierdb.stop_words
WITH _list AS (SELECT 0 AS text_id, $stop_words::VARCHAR AS text)
SELECT DISTINCT unnest(words) AS word FROM _hierdb.text_words('_list') ORDER BY word;

-- The empty ending lets a bare stem match.
INSERT INTO _hierdb.endings
WITH _list AS (SELECT 0 AS text_id, $endings::VARCHAR AS text)
SELECT DISTINCT unnest(words || ['']) AS ending FROM _hierdb.text_words('_list') ORDER BY ending;
