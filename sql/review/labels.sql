-- What people have decided, each text once, with its categories.
SELECT
    fingerprint,
    CASE WHEN _hierdb.is_multi_label() THEN list_sort(list(DISTINCT key)) ELSE [arg_max(key, (weight, key))] END
FROM (
    SELECT fingerprint, _hierdb.key(names) AS key, weight
    FROM _hierdb.documents
    SEMI JOIN _hierdb.reviewed USING (fingerprint)
    JOIN _hierdb.categories USING (category_id)
    UNION ALL
    SELECT fingerprint, key, rows
    FROM _hierdb.calibration_sample
    WHERE key = '(nowhere)' OR key IN (SELECT _hierdb.key(names) FROM _hierdb.categories)
)
GROUP BY fingerprint
