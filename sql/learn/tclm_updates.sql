-- Keep what training changed apart from the counts, which stay the truth.
TRUNCATE _hierdb.top_updates;
INSERT INTO _hierdb.top_updates
SELECT term, top_id, trained - n
FROM work_tclm_trained
JOIN work_tclm_counts USING (number, top)
WHERE trained <> n
ORDER BY term;

DROP TABLE work_tclm_counts;
DROP TABLE work_tclm_documents;
DROP TABLE work_tclm_terms;
DROP TABLE work_tclm_texts;
DROP TABLE work_tclm_tops;
