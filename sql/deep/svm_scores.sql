-- From the SVMs' work_margins(text_id, fork_id, class_id, score) to the candidates.
WITH _ends AS (FROM _hierdb.deep_walk('work_classes', 'work_margins'))
FROM _hierdb.log_shares('_ends');
