-- Store work_svm_planes(fork_id, class_id, bias, features, weights).
-- A class with no rival has no SVM, and a bias of 0.
INSERT INTO _hierdb.top_down_weights
SELECT '' AS term, fork_id, class_id, coalesce(bias, 0)
FROM (SELECT DISTINCT fork_id, class_id FROM _hierdb.top_down_routes)
LEFT JOIN work_svm_planes USING (fork_id, class_id)
UNION ALL
SELECT term, fork_id, class_id, weight
FROM (
    SELECT fork_id, class_id, unnest(features) AS feature, unnest(weights) AS weight
    FROM work_svm_planes
)
JOIN work_svm_terms USING (feature)
ORDER BY term;
