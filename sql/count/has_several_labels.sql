-- Whether the texts of work_labelled(text_id, key, weight) have several categories as a rule: a fifth
-- of them, after ten imagined ones with a single category. An index with ambiguous entries has some 3%.
-- A category does not count if it is above another of the text's, or has under half the weight of one.
WITH heavy AS (
    SELECT text_id, key, sum(weight) AS total
    FROM work_labelled
    SEMI JOIN (SELECT text_id FROM work_labelled GROUP BY text_id HAVING count(*) > 1) USING (text_id)
    GROUP BY text_id, key
    QUALIFY 2 * total >= max(total) OVER (PARTITION BY text_id)
),
deepest AS (
    FROM heavy
    QUALIFY NOT starts_with(lead(key, 1, '') OVER (PARTITION BY text_id ORDER BY key), key || chr(31))
)
SELECT 5 * count(*) >= 10 + (SELECT count(DISTINCT text_id) FROM work_labelled)
FROM (SELECT text_id FROM deepest GROUP BY text_id HAVING count(*) > 1)
