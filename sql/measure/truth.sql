-- Number the distinct texts of work_examples(text, key), so that each is classified once.
CREATE OR REPLACE TEMP TABLE work_texts AS
SELECT row_number() OVER () - 1 AS text_id, text FROM (SELECT DISTINCT text FROM work_examples);

-- category_id is NULL where the model lacks the row's category.
CREATE OR REPLACE TEMP TABLE work_labelled AS
SELECT text_id, key, category_id, weight
FROM work_examples
JOIN work_texts USING (text)
LEFT JOIN (SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories) USING (key);

DROP TABLE work_examples;
