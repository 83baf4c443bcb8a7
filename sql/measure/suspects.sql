-- The rows most likely mislabelled: another category leads their own by the most.
FROM work_misses
ORDER BY confidence - own_confidence DESC, category, text
LIMIT $k;
