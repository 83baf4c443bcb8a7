-- What was learned about a count goes when the count does.
DELETE FROM _hierdb.top_updates
WHERE rowid IN (
    SELECT updates.rowid
    FROM _hierdb.top_updates AS updates
    ANTI JOIN _hierdb.top_counts USING (term, top_id)
);

-- |top| after the TCLM updates. A count stops at 0.
TRUNCATE _hierdb.updated_top_lengths;
INSERT INTO _hierdb.updated_top_lengths
SELECT top_id, round(sum(_hierdb.updated_count(n, change)), 6)
FROM _hierdb.top_counts
LEFT JOIN _hierdb.top_updates USING (term, top_id)
GROUP BY top_id
ORDER BY top_id;
