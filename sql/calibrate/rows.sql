-- The sample, to be scored. A label that is no category gets an id that no answer has. In a
-- multi-label model, a text's rows are one case with several right answers.
SELECT
    min(text) AS text,
    max(rows) AS rows,
    list(coalesce(category_id, -2)) AS truth_ids,
    fingerprint NOT IN (SELECT fingerprint FROM _hierdb.documents) AS is_unseen
FROM _hierdb.calibration_sample AS sample
LEFT JOIN (SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories) USING (key)
GROUP BY fingerprint, CASE WHEN NOT _hierdb.is_multi_label() THEN (sample.text, key) END
ORDER BY text, min(key)
