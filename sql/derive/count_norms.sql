-- What the cosine search divides by.
INSERT INTO _hierdb.count_norms
SELECT category_id, sqrt(sum(n * n))
FROM _hierdb.term_counts
GROUP BY category_id
ORDER BY category_id;
