-- Stage the sample. What comes from Spark knows a category by its place in work_numbers(key, number).
INSERT INTO work_examples
SELECT text, key, weight FROM work_spark_sample JOIN work_numbers ON number = category_id;
