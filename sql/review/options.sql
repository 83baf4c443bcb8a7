-- What a person should know of the categories $ids, each with up to $examples of its examples.
SELECT
    category_id, path AS category, code, description,
    coalesce(aliases, []) AS aliases, coalesce(examples, []) AS examples
FROM _hierdb.categories
LEFT JOIN (
    SELECT category_id, arg_min(left(text, 300), fingerprint, $examples) AS examples
    FROM _hierdb.documents
    WHERE category_id IN (SELECT unnest($ids::INTEGER[]))
    GROUP BY category_id
) USING (category_id)
WHERE category_id IN (SELECT unnest($ids::INTEGER[]))
