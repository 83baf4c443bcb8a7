-- Apply work_word_counts to the stored counts, with work_stems(word, term) for the new words.
-- Tables are written in term order, so that a query for a few terms skips most of the file.
CREATE OR REPLACE TEMP TABLE work_words AS
SELECT word, coalesce(known.term, stems.term) AS term, n, in_taxonomy
FROM work_vocabulary AS known
LEFT JOIN work_stems AS stems USING (word);

TRUNCATE _hierdb.words;
INSERT INTO _hierdb.words
SELECT word, term, n FROM work_words WHERE n > 0 OR in_taxonomy ORDER BY word;

CREATE OR REPLACE TEMP VIEW work_content_words AS
SELECT word, term FROM work_words ANTI JOIN _hierdb.stop_words USING (word);

CREATE OR REPLACE TEMP TABLE work_term_counts AS
SELECT term, category_id, sum(n)::BIGINT AS n
FROM (
    SELECT term, category_id, n FROM _hierdb.term_counts
    UNION ALL
    SELECT term, category_id, n FROM work_word_counts JOIN work_content_words USING (word)
)
GROUP BY term, category_id
HAVING sum(n) > 0;

TRUNCATE _hierdb.term_counts;
INSERT INTO _hierdb.term_counts FROM work_term_counts ORDER BY term;
DROP TABLE work_term_counts;
DROP TABLE work_word_counts;

TRUNCATE _hierdb.top_counts;
INSERT INTO _hierdb.top_counts
SELECT term, top_id, sum(n)
FROM _hierdb.term_counts
JOIN (SELECT category_id, lineage[1] AS top_id FROM _hierdb.categories) USING (category_id)
GROUP BY term, top_id
ORDER BY term;

TRUNCATE _hierdb.label_terms;
INSERT INTO _hierdb.label_terms
WITH node_terms AS (
    SELECT category_id AS node_id, part, term
    FROM (SELECT category_id, part, unnest(words) AS word FROM work_taxonomy_words)
    JOIN work_content_words USING (word)
)
SELECT term, category_id, count(*)
FROM (SELECT category_id, unnest(lineage) AS node_id FROM _hierdb.categories)
JOIN node_terms USING (node_id)
WHERE part = 'name' OR (part = 'aliases' AND node_id = category_id)
GROUP BY term, category_id
ORDER BY term;
