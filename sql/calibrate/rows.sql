-- The sample, to be scored. A label that is no category gets an id that no answer has.
SELECT
    text,
    rows,
    coalesce(category_id, -2) AS truth_id,
    fingerprint NOT IN (SELECT fingerprint FROM _hierdb.documents) AS is_unseen
FROM _hierdb.calibration_sample
LEFT JOIN (SELECT category_id, _hierdb.key(names) AS key FROM _hierdb.categories) USING (key)
ORDER BY text, key
