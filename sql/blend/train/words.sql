-- Every word with its stem, and whether that is common: in a name, or used five times.
WITH common_terms AS (
    SELECT term FROM _hierdb.words GROUP BY term HAVING sum(n) >= 5
    UNION
    SELECT term FROM _hierdb.label_terms
)
SELECT word, term, term IN (FROM common_terms) AS common FROM _hierdb.words ORDER BY word
