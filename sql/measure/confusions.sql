-- The most frequent mistakes, each with the start of a text that shows it.
SELECT
    replace(key, chr(31), ' > ') AS category,
    path AS mistaken_for,
    count(*) AS texts,
    min(left(text, 200)) AS example
FROM work_truth AS truth
JOIN work_texts USING (text_id)
JOIN (FROM work_ranked WHERE rank = 1) AS best USING (text_id)
JOIN _hierdb.categories ON categories.category_id = best.category_id
WHERE best.category_id IS DISTINCT FROM truth.category_id
GROUP BY key, path
ORDER BY texts DESC, category, mistaken_for
LIMIT 10;
