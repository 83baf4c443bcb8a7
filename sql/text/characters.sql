-- What the text macros make of each character on some pages of Unicode, set between two zeros.
WITH _probes AS (
    SELECT first * $page + range AS text_id, '0' || chr(text_id::INTEGER) || '0' AS text
    FROM (SELECT unnest($pages::INTEGER[]) AS first), range($page)
    WHERE first * $page NOT BETWEEN 55296 AND 57343  -- surrogates are not characters
)
SELECT text_id, words, _hierdb.compatible(chr(text_id::INTEGER)), _hierdb.single_spaced(text)[2:-2]
FROM _hierdb.text_words('_probes')
JOIN _hierdb.folded('_probes') USING (text_id);
