-- Text to words, for any script and in core SQL alone.

-- One spelling for a lower-case character. Accents go in Latin and Greek only: in other scripts
-- the marks are vowels, or tell letters apart.
CREATE OR REPLACE MACRO _hierdb.fold_character(letter) AS
    CASE
        WHEN letter < '¡' THEN letter
        WHEN letter BETWEEN 'а' AND 'я' THEN letter
        -- Soft hyphens, joiners, stray accents, Hebrew and Arabic vowel points, emoji styles.
        WHEN regexp_matches(
            letter,
            '[\xAD\x{300}-\x{36F}\x{591}-\x{5BD}\x{5C1}\x{5C2}\x{640}\x{64B}-\x{652}'
            || '\x{200C}\x{200D}\x{2060}\x{FE00}-\x{FE0F}]'
        ) THEN ''
        WHEN contains('ßæœøłđıςёﬀﬁﬂﬃﬄ²³µ', letter) THEN
            string_split('ss ae oe o l d i σ е ff fi fl ffi ffl 2 3 μ', ' ')[
                instr('ßæœøłđıςёﬀﬁﬂﬃﬄ²³µ', letter)
            ]
        WHEN letter BETWEEN 'à' AND 'ώ' OR letter BETWEEN 'ḁ' AND 'ῷ' THEN strip_accents(letter)
        WHEN letter BETWEEN '！' AND '～' THEN chr(unicode(letter) - 65248)  -- full-width ASCII
        ELSE letter
    END;

-- Chinese, Japanese, Thai, Lao, Khmer and Burmese put no spaces between words.
CREATE OR REPLACE MACRO _hierdb.unspaced() AS
    '[\x{E00}-\x{EFF}\x{1000}-\x{109F}\x{1780}-\x{17FF}\x{3005}\x{3040}-\x{30FF}\x{3400}-\x{9FFF}'
    || '\x{F900}-\x{FAFF}\x{FF66}-\x{FF9F}\x{20000}-\x{323AF}]';

-- A run in such a script gives each character and each pair of neighbours: 苹果 is 苹, 苹果, 果.
-- Each is first written as "<x x x>"; then "x><y" joins up, and the outer copies left over go.
CREATE OR REPLACE MACRO _hierdb.split_unspaced(spaced) AS
    regexp_replace(
        replace(
            regexp_replace(spaced, '(' || _hierdb.unspaced() || ')', '<\1 \1 \1>', 'g'), '><', ''
        ),
        '<.|.>',
        '',
        'g'
    );

-- texts(text_id, text) -> (text_id, words): runs of letters, digits and marks, in order.
CREATE OR REPLACE MACRO _hierdb.text_words(texts) AS TABLE
WITH _lowered AS (
    -- nfc_normalize stops at a NUL.
    SELECT text_id, lower(nfc_normalize(replace(text, chr(0), ' '))) AS text FROM query_table(texts)
),
_folded AS (
    SELECT
        text_id,
        CASE
            -- Going character by character is slow, and these ranges have nothing to fold.
            WHEN NOT regexp_matches(text, '[^\x00-\xAC\x{430}-\x{44F}\x{2010}-\x{205F}]') THEN text
            ELSE array_to_string(
                list_transform(string_split(text, ''), lambda c: _hierdb.fold_character(c)), ''
            )
        END AS text
    FROM _lowered
),
_spaced AS (
    SELECT text_id, regexp_replace(text, '[^\pL\pN\pM ]+', ' ', 'g') AS text FROM _folded
)
SELECT
    text_id,
    list_filter(
        string_split(
            CASE
                WHEN regexp_matches(text, _hierdb.unspaced()) THEN _hierdb.split_unspaced(text)
                ELSE text
            END,
            ' '
        ),
        lambda word: word <> ''
    ) AS words
FROM _spaced;
