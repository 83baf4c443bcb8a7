-- Count the labels of work_changed_categories again: the names along the path, and the aliases.
-- The terms of the old labels and of the new are left for derive/totals.sql to sum again.
CREATE OR REPLACE TEMP VIEW work_label_terms AS
SELECT term FROM _hierdb.label_terms SEMI JOIN work_changed_categories USING (category_id);

DELETE FROM _hierdb.terms WHERE term IN (FROM work_label_terms);

DELETE FROM _hierdb.label_terms WHERE category_id IN (FROM work_changed_categories);

INSERT INTO _hierdb.label_terms
WITH nodes AS (
    SELECT category_id, unnest(lineage) AS node_id
    FROM _hierdb.categories
    SEMI JOIN work_changed_categories USING (category_id)
),
node_terms AS (
    SELECT category_id AS node_id, part, term
    FROM work_taxonomy_words
    ANTI JOIN _hierdb.stop_words USING (word)
    JOIN _hierdb.words USING (word)
)
SELECT term, category_id, count(*)
FROM nodes
JOIN node_terms USING (node_id)
WHERE part = 'name' OR (part = 'aliases' AND node_id = category_id)
GROUP BY term, category_id
ORDER BY term;

DELETE FROM _hierdb.terms WHERE term IN (FROM work_label_terms);

DROP VIEW work_label_terms;
DROP TABLE work_taxonomy_words;
