-- Each of the model's stems, with its commonest word that has a meaning.
TRUNCATE _hierdb.blend_stem_meanings;
INSERT INTO _hierdb.blend_stem_meanings
SELECT term, arg_max(word, (n, word))
FROM _hierdb.words
SEMI JOIN _hierdb.blend_meanings USING (word)
GROUP BY term
ORDER BY term;
