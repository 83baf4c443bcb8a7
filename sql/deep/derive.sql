-- Fill deep's tables from the documents.
CREATE OR REPLACE TEMP TABLE work_deep_documents AS
SELECT (row_number() OVER (ORDER BY category_id, text))::INTEGER AS text_id, category_id, text
FROM _hierdb.documents;

INSERT INTO _hierdb.document_vectors
WITH _terms AS (FROM _hierdb.text_terms('work_deep_documents'))
SELECT term, text_id, category_id, weight
FROM _hierdb.unit_counts('_terms')
JOIN work_deep_documents USING (text_id)
ORDER BY term;

INSERT INTO _hierdb.gram_counts
SELECT size, gram, category_id, count(*)
FROM _hierdb.text_runs('work_deep_documents')
JOIN work_deep_documents USING (text_id)
GROUP BY size, gram, category_id
ORDER BY size, gram;

DROP TABLE work_deep_documents;

INSERT INTO _hierdb.gram_lengths
SELECT category_id, sum(n) FROM _hierdb.gram_counts WHERE size = 1 GROUP BY category_id;

INSERT INTO _hierdb.gram_terms
SELECT term, sum(n) / sum(sum(n)) OVER ()
FROM (
    SELECT gram AS term, n FROM _hierdb.gram_counts WHERE size = 1
    UNION ALL
    SELECT term, n FROM _hierdb.label_terms
)
GROUP BY term
ORDER BY term;
