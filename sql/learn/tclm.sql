-- What TCLM training reads: the terms of at most $documents documents, in an order that their
-- content fixes, and the top-level counts of those terms. Terms and top levels are numbered from 0.
CREATE OR REPLACE TEMP TABLE work_tclm_tops AS
SELECT row_number() OVER (ORDER BY top_id) - 1 AS top, top_id, sum(n)::DOUBLE AS length
FROM _hierdb.top_counts
GROUP BY top_id;

CREATE OR REPLACE TEMP TABLE work_tclm_documents AS
WITH sampled AS (
    SELECT category_id, text, md5_number(text) AS place
    FROM _hierdb.documents
    ORDER BY place, category_id
    LIMIT $documents
)
SELECT row_number() OVER (ORDER BY place, category_id) - 1 AS text_id, text, top
FROM sampled
JOIN _hierdb.category_sizes USING (category_id)
JOIN work_tclm_tops USING (top_id);

CREATE OR REPLACE TEMP TABLE work_tclm_texts AS
SELECT text_id, term, n, p_collection FROM _hierdb.text_terms('work_tclm_documents');

CREATE OR REPLACE TEMP TABLE work_tclm_terms AS
SELECT row_number() OVER (ORDER BY term) - 1 AS number, term, p_collection
FROM (SELECT DISTINCT term, p_collection FROM work_tclm_texts);

CREATE OR REPLACE TEMP TABLE work_tclm_counts AS
SELECT number, top, term, top_id, n::DOUBLE AS n
FROM _hierdb.top_counts
JOIN work_tclm_terms USING (term)
JOIN work_tclm_tops USING (top_id);
