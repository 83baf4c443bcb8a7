-- A category's size is that of all its documents, not of those in the sample.
UPDATE _hierdb.category_sizes SET documents = sizes.count
FROM work_spark_sizes AS sizes
JOIN work_spark_ids AS ids ON number = sizes.category_id
WHERE ids.category_id = category_sizes.category_id;
