-- In a multi-label model, keep one of each text's work_misses: that of its least likely category.
DELETE FROM work_misses
WHERE (text, category) NOT IN (
    SELECT (text, arg_min(category, (own_confidence, category))) FROM work_misses GROUP BY text
);
