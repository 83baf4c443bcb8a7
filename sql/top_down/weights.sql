-- Store work_svm_weights, in which the feature -1 is the bias.
-- A class with no rival has no SVM, and a bias of 0.
INSERT INTO _hierdb.top_down_weights
SELECT '' AS term, fork_id, class_id, coalesce(weight, 0)
FROM (SELECT DISTINCT fork_id, class_id FROM _hierdb.top_down_routes)
LEFT JOIN (FROM work_svm_weights WHERE feature = -1) USING (fork_id, class_id);

INSERT INTO _hierdb.top_down_weights
SELECT term, fork_id, class_id, weight
FROM work_svm_weights
JOIN work_svm_terms USING (feature)
ORDER BY feature;

DROP TABLE work_svm_weights;
DROP TABLE work_svm_cells;
DROP TABLE work_svm_terms;
DROP TABLE work_svm_documents;
