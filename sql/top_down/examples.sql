-- What the SVMs are trained on. Documents and terms are numbered from 0.
CREATE OR REPLACE TEMP TABLE work_svm_documents AS
SELECT row_number() OVER (ORDER BY category_id, text) - 1 AS text_id, category_id, text
FROM _hierdb.documents
SEMI JOIN (FROM _hierdb.category_sizes WHERE length > 0) USING (category_id);

CREATE OR REPLACE TEMP TABLE work_svm_counts AS
SELECT text_id, term, word, n FROM _hierdb.text_terms('work_svm_documents');

INSERT INTO _hierdb.top_down_idfs
SELECT term, 1 + ln((1 + (SELECT count(*) FROM work_svm_documents)) / (1 + count(*)))
FROM work_svm_counts
GROUP BY term
ORDER BY term;

CREATE OR REPLACE TEMP TABLE work_svm_terms AS
SELECT row_number() OVER (ORDER BY term) - 1 AS feature, term FROM _hierdb.top_down_idfs;

CREATE OR REPLACE TEMP TABLE work_svm_cells AS
SELECT text_id, feature, weight
FROM _hierdb.top_down_vectors('work_svm_counts')
JOIN work_svm_terms USING (term);

DROP TABLE work_svm_counts;

CREATE OR REPLACE TEMP TABLE work_svm_weights (
    fork_id INTEGER, class_id INTEGER, feature INTEGER, weight FLOAT
);

INSERT INTO _hierdb.top_down_routes
WITH _placed AS (SELECT DISTINCT 0 AS owner_id, category_id FROM work_svm_documents)
SELECT category_id, fork_id, class_id FROM _hierdb.routes('_placed') ORDER BY category_id;

-- Each fork that has a choice to make, with its documents and their classes.
SELECT fork_id, list(text_id ORDER BY text_id) AS rows, list(class_id ORDER BY text_id) AS classes
FROM work_svm_documents
JOIN _hierdb.top_down_routes USING (category_id)
GROUP BY fork_id
HAVING min(class_id) < max(class_id);
