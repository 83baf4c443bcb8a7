-- The most frequent mistakes, each with the start of up to three texts that show it.
SELECT
    replace(key, chr(31), ' > ') AS category,
    path AS mistaken_for,
    count(*) AS texts,
    list_sort(list(DISTINCT if(len(text) > 160, left(text, 159) || '…', text)))[:3] AS examples
FROM work_truth AS truth
JOIN work_texts USING (text_id)
JOIN (FROM work_ranked WHERE rank = 1) AS best USING (text_id)
JOIN _hierdb.categories ON categories.category_id = best.category_id
WHERE best.category_id IS DISTINCT FROM truth.category_id
GROUP BY key, path
ORDER BY texts DESC, category, mistaken_for
LIMIT 10;
