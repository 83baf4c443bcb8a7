-- The thresholds, the strictest first.
SELECT least_confidence, rows, correct, assured
FROM _hierdb.assurance
WHERE semantic = $semantic
ORDER BY least_confidence DESC
