-- What a change did, in numbers.
SELECT
    (SELECT count(*) FROM work_changes WHERE sign = 1) AS added_documents,
    (SELECT count(*) FROM work_changes WHERE sign = -1) AS removed_documents,
    (SELECT count(*) FROM work_changes WHERE sign = 0) AS reweighted_documents,
    (SELECT count(*) FROM (FROM _hierdb.set_aside EXCEPT FROM work_old_set_aside)) AS set_aside,
    (SELECT count(*) FROM (FROM work_old_set_aside EXCEPT FROM _hierdb.set_aside)) AS released,
    count(*) FILTER (difference = 'new') AS new_categories,
    count(*) FILTER (difference = 'removed') AS removed_categories,
    count(*) FILTER (difference = 'moved') AS moved_categories,
    count(*) FILTER (difference IN ('described', 'coded')) AS edited_categories,
    (
        SELECT count(DISTINCT fingerprint)
        FROM (
            (FROM _hierdb.calibration_sample EXCEPT FROM work_old_sample)
            UNION ALL
            (FROM work_old_sample EXCEPT FROM _hierdb.calibration_sample)
        )
    ) AS sample_texts
FROM work_differences;
