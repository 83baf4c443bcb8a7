-- Of the texts of work_inbox(text_id, text), in order. It is equal for rows that count as identical.
SELECT fingerprint FROM _hierdb.fingerprints('work_inbox') ORDER BY text_id
