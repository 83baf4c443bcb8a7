-- Up to $rows of the examples, those decided in a review first.
SELECT left(text, 2000) AS text
FROM _hierdb.documents
ORDER BY fingerprint NOT IN (FROM _hierdb.reviewed), fingerprint, text
LIMIT $rows
