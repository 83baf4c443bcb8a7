-- The ten branches whose rows are most surely worse than the whole: they are ranked by Wilson's
-- upper 95% bound on the share that is exactly right, so that a few unlucky rows do not come first.
-- Of nested branches with the same rows, the narrowest stands for all.
WITH branches AS (
    SELECT
        truth[:level] AS names,
        count(*) AS texts,
        avg((predicted = truth)::INTEGER) AS exact,
        avg((predicted[:level] = truth[:level])::INTEGER) AS in_branch,
        min(truth) AS first_row
    FROM (SELECT *, unnest(range(1, len(truth) + 1)) AS level FROM work_paths)
    GROUP BY names
    QUALIFY len(names) = max(len(names)) OVER (PARTITION BY first_row, texts)
)
SELECT array_to_string(names, ' > ') AS category, texts, coalesce(documents, 0) AS documents, exact, in_branch
FROM branches
LEFT JOIN _hierdb.tree USING (names)
WHERE exact < (SELECT avg((predicted = truth)::INTEGER) FROM work_paths)
ORDER BY
    (exact * texts + 1.92 + 1.96 * sqrt(exact * (1 - exact) * texts + 0.96)) / (texts + 3.84),
    names
LIMIT 10;
