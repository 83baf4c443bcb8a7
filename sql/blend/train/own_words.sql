-- The words that deserve a meaning beside the general ones: the taxonomy's, and the commonest
-- others. The word model knows nothing of letters that general words lack.
CREATE OR REPLACE TEMP TABLE work_own_words AS
WITH general AS (SELECT word FROM _hierdb.blend_meanings WHERE is_general),
letters AS (
    SELECT string_agg(letter, '') FROM (
        SELECT letter
        FROM (SELECT unnest(string_split(word, '')) AS letter FROM general)
        GROUP BY letter
        HAVING count(*) >= 20
    )
),
own AS (
    SELECT word, n, term IN (SELECT term FROM _hierdb.label_terms) AS in_label
    FROM _hierdb.words
    ANTI JOIN general USING (word)
    WHERE length(word) BETWEEN 2 AND _hierdb.letters_read() AND trim(word, (FROM letters)) = ''
)
SELECT word
FROM own
QUALIFY row_number() OVER (PARTITION BY in_label ORDER BY n DESC, word)
    <= if(in_label, $of_labels, $of_examples);

DELETE FROM _hierdb.blend_meanings
WHERE $everything AND NOT is_general AND word NOT IN (FROM work_own_words);

FROM work_own_words ANTI JOIN _hierdb.blend_meanings USING (word) ORDER BY word;
