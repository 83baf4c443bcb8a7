-- How many categories can be answers.
SELECT count(*)
FROM _hierdb.categories
WHERE listed OR category_id IN (SELECT category_id FROM _hierdb.category_sizes)
