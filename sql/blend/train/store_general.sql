-- Store work_blend_rows as the model spells words. Of two that differ in accents, the commoner stays.
INSERT INTO _hierdb.blend_meanings
SELECT _hierdb.unaccented(word), true, weight, vector
FROM work_blend_rows
WHERE rank IN (SELECT min(rank) FROM work_blend_rows GROUP BY _hierdb.unaccented(word))
ORDER BY rank;
