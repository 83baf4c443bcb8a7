-- Spark's sums stand in for count/word_counts.sql, which would see only the sample.
CREATE TEMP TABLE work_spark_ids AS
SELECT number, category_id
FROM work_numbers
JOIN _hierdb.categories ON _hierdb.key(names) = key;

CREATE OR REPLACE TEMP TABLE work_word_counts AS
SELECT spelling, ids.category_id, n
FROM work_spark_counts AS counts
JOIN work_spark_ids AS ids ON number = counts.category_id;
