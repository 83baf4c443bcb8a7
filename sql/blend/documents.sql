-- The documents of work_blend_scope, each in a fold. A text's hash picks its fold, so that the
-- order of the rows does not matter, and a text with several categories is held out whole.
CREATE OR REPLACE TEMP VIEW work_blend_lots AS
SELECT category_id, text, (md5_number_lower(text) >> 11) / 2 ^ 53 AS lot FROM _hierdb.documents;

CREATE OR REPLACE TEMP TABLE work_blend_documents AS
SELECT category_id, text, lot, least($folds, floor(lot / $share))::TINYINT AS fold
FROM work_blend_lots
SEMI JOIN work_blend_scope USING (category_id);

CREATE OR REPLACE TEMP TABLE work_blend_sizes AS
SELECT category_id, fold, count(*) AS documents FROM work_blend_documents GROUP BY ALL
UNION ALL
SELECT category_id, 0, documents
FROM _hierdb.category_sizes
ANTI JOIN work_blend_scope USING (category_id);

CREATE OR REPLACE TEMP TABLE work_blend_examples (
    feature_id INTEGER, category_id INTEGER, fold TINYINT, kind TINYINT, mass FLOAT, texts INTEGER
);
CREATE OR REPLACE TEMP TABLE work_blend_names (feature_id INTEGER, node_id INTEGER, kind TINYINT);
