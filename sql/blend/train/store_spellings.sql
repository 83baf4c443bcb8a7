-- The model's commonest words, and after them the general ones.
CREATE OR REPLACE TEMP TABLE work_spelt AS
SELECT word, row_number() OVER (ORDER BY n DESC NULLS LAST, place, word) AS rank
FROM (
    SELECT word, n
    FROM _hierdb.words
    WHERE NOT regexp_matches(word, '[0-9]')
    ORDER BY word IN (SELECT word FROM _hierdb.words SEMI JOIN _hierdb.label_terms USING (term)) DESC, n DESC, word
    LIMIT 60000
)
FULL JOIN (SELECT word, rowid AS place FROM _hierdb.blend_meanings WHERE is_general) USING (word)
WHERE length(word) BETWEEN _hierdb.shortest_respelt() - 1 AND _hierdb.letters_read();

TRUNCATE _hierdb.blend_spellings;
INSERT INTO _hierdb.blend_spellings
SELECT word, term, rank FROM work_spelt LEFT JOIN _hierdb.word_terms('work_spelt') USING (word) ORDER BY rank;
