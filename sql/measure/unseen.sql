-- At most $rows of work_examples(text, key), leaving out the texts that the model was built from.
SELECT text, replace(key, chr(31), ' > ') AS category
FROM work_examples
ANTI JOIN _hierdb.documents USING (text)
ORDER BY md5_number_lower(text), key
LIMIT $rows
