-- The totals that BM25 and the language models divide by.

-- Counting deleted the terms whose counts it changed. For the others, only the whole has changed.
CREATE OR REPLACE TEMP TABLE work_collection AS
SELECT sum(n)::DOUBLE AS length
FROM (SELECT n FROM _hierdb.top_counts UNION ALL SELECT n FROM _hierdb.label_terms);

UPDATE _hierdb.terms SET p_collection = occurrences / (FROM work_collection);

INSERT INTO _hierdb.terms
SELECT term, count_if(in_documents), sum(n), sum(n) / (FROM work_collection)
FROM (
    SELECT term, true AS in_documents, n FROM _hierdb.term_counts
    UNION ALL
    SELECT term, false, n FROM _hierdb.label_terms
)
ANTI JOIN _hierdb.terms USING (term)
GROUP BY term
ORDER BY term;

DROP TABLE work_collection;

TRUNCATE _hierdb.category_sizes;
INSERT INTO _hierdb.category_sizes
WITH documented AS (
    SELECT category_id, lineage[1] AS top_id, documents
    FROM (SELECT category_id, count(*) AS documents FROM _hierdb.documents GROUP BY category_id)
    JOIN _hierdb.categories USING (category_id)
),
own AS (
    SELECT
        category_id,
        sum(own.n) AS length,
        sum(own.n * top.n) / sqrt(sum(own.n * own.n)) AS along_top
    FROM _hierdb.term_counts AS own
    JOIN documented USING (category_id)
    JOIN _hierdb.top_counts AS top USING (term, top_id)
    GROUP BY category_id
),
labels AS (
    SELECT category_id, sum(n) AS length FROM _hierdb.label_terms GROUP BY category_id
),
tops AS (
    SELECT top_id, sum(n) AS length, sqrt(sum(n * n)) AS norm
    FROM _hierdb.top_counts
    GROUP BY top_id
)
SELECT
    category_id,
    top_id,
    documents,
    coalesce(own.length, 0),
    coalesce(labels.length, 0),
    coalesce(tops.length, 0),
    coalesce(along_top / norm, 0)
FROM documented
LEFT JOIN own USING (category_id)
LEFT JOIN labels USING (category_id)
LEFT JOIN tops USING (top_id)
ORDER BY category_id;
