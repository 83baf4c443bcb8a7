-- Apply work_word_counts to the stored counts, with work_stems(word, stem) for the new words.
--
-- A count that changes is deleted and written again at the end, which leaves most of the file as it
-- is. Rows are written in term order, so that a query for a few terms skips most of them.
DELETE FROM _hierdb.words WHERE word IN (SELECT word FROM work_vocabulary);

CREATE OR REPLACE TEMP VIEW work_words AS
SELECT word, term, n FROM work_vocabulary WHERE term IS NOT NULL
UNION ALL
SELECT word, _hierdb.unaccented(stem), n FROM work_vocabulary JOIN work_stems USING (word);

INSERT INTO _hierdb.words FROM work_words ORDER BY word;

CREATE OR REPLACE TEMP TABLE work_term_counts AS
SELECT term, category_id, sum(counts.n)::BIGINT AS n
FROM (SELECT _hierdb.unaccented(spelling) AS word, category_id, n FROM work_word_counts) AS counts
ANTI JOIN _hierdb.stop_words USING (word)
JOIN work_words USING (word)
GROUP BY term, category_id;

DROP TABLE work_word_counts;
DROP VIEW work_words;
DROP TABLE work_vocabulary;

DELETE FROM _hierdb.words WHERE n = 0 AND word NOT IN (SELECT word FROM work_taxonomy_words);

-- A category that goes to another top level, or to none, takes its counts along.
CREATE OR REPLACE TEMP TABLE work_top_counts AS
WITH emigrants AS (
    SELECT term, n, old_top_id, top_id
    FROM _hierdb.term_counts
    JOIN work_differences USING (category_id)
    WHERE top_id IS DISTINCT FROM old_top_id
)
SELECT term, top_id, sum(n)::BIGINT AS n
FROM (
    SELECT term, top_id, n
    FROM work_term_counts
    JOIN (SELECT category_id, lineage[1] AS top_id FROM _hierdb.categories) USING (category_id)
    UNION ALL
    SELECT term, old_top_id, -n FROM emigrants
    UNION ALL
    SELECT term, top_id, n FROM emigrants WHERE top_id IS NOT NULL
)
GROUP BY term, top_id;

UPDATE work_top_counts AS changed SET n = changed.n + stored.n
FROM _hierdb.top_counts AS stored
WHERE stored.term = changed.term AND stored.top_id = changed.top_id;

DELETE FROM _hierdb.top_counts AS stored USING work_top_counts AS changed
WHERE stored.term = changed.term AND stored.top_id = changed.top_id;

INSERT INTO _hierdb.top_counts FROM work_top_counts WHERE n > 0 ORDER BY term;

DROP TABLE work_top_counts;

UPDATE work_term_counts AS changed SET n = changed.n + stored.n
FROM _hierdb.term_counts AS stored
WHERE stored.term = changed.term AND stored.category_id = changed.category_id;

DELETE FROM _hierdb.term_counts AS stored USING work_term_counts AS changed
WHERE stored.term = changed.term AND stored.category_id = changed.category_id;

INSERT INTO _hierdb.term_counts FROM work_term_counts WHERE n > 0 ORDER BY term;

-- derive/totals.sql sums these again.
DELETE FROM _hierdb.terms WHERE term IN (SELECT term FROM work_term_counts);

DROP TABLE work_term_counts;
