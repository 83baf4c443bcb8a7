-- What the SVMs of the texts in work_inbox(text_id, text) are trained on and applied to.
CREATE OR REPLACE TEMP TABLE work_classes AS
WITH _terms AS MATERIALIZED (FROM _hierdb.text_terms('work_inbox')),
_hits AS (FROM _hierdb.deep_search('_terms', $under::VARCHAR, $search, $candidates, $k1, $b))
FROM _hierdb.deep_classes('_hits', $under::VARCHAR, $training, $height);

-- The rows of one matrix: the texts, and after them the documents, a category at a time.
CREATE OR REPLACE TEMP TABLE work_rows AS
SELECT text_id, NULL::INTEGER AS category_id, text FROM work_inbox
UNION ALL
SELECT
    (SELECT count(*) FROM work_inbox) + row_number() OVER (ORDER BY category_id, text) - 1,
    category_id,
    text
FROM _hierdb.documents
SEMI JOIN (FROM work_classes WHERE is_contested) USING (category_id);

CREATE OR REPLACE TEMP TABLE work_cells AS
WITH _counts AS MATERIALIZED (
    SELECT text_id, term AS gram, n FROM _hierdb.text_terms('work_rows') WHERE $grams = 'terms'
    UNION ALL
    SELECT text_id, gram, count(*) FROM _hierdb.text_runs('work_rows') WHERE $grams = 'trigrams'
    GROUP BY text_id, gram
)
SELECT text_id, dense_rank() OVER (ORDER BY gram) - 1 AS feature, n FROM _counts;

-- Each contested fork, with the rows of its documents and their classes.
SELECT
    work_classes.text_id,
    fork_id,
    list(work_rows.text_id ORDER BY work_rows.text_id) AS rows,
    list(class_id ORDER BY work_rows.text_id) AS classes
FROM work_classes
JOIN work_rows USING (category_id)
WHERE is_contested
GROUP BY work_classes.text_id, fork_id;
