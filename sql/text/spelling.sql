-- One spelling for texts that differ only in form, letter case or accents, in core SQL alone.

-- Compatibility characters as their plain forms, as in NFKC: ﾊ is ハ, ﬁ is fi and ² is 2.
-- Each bucket lists its characters as "¦" + character + form; see count/compatibility.py.
CREATE OR REPLACE MACRO _hierdb.plain_form(c) AS coalesce(
    string_split(string_split(_hierdb.compatibility_buckets()[unicode(c) % 64 + 1], '¦' || c)[2], '¦')[1], c
);

-- Going character by character is slow, so here and below only the words that need it do.
CREATE OR REPLACE MACRO _hierdb.compatible(given) AS
    CASE
        WHEN NOT regexp_matches(given, _hierdb.compatibility_characters()) THEN given
        ELSE array_to_string(list_transform(string_split(given, ' '), lambda w: CASE
            WHEN strlen(w) = length(w) THEN w
            ELSE array_to_string(list_transform(
                string_split(w, ''), lambda c: CASE WHEN unicode(c) < 160 THEN c ELSE _hierdb.plain_form(c) END
            ), '')
        END), ' ')
    END;

-- Composing takes quadratic time in a run of marks. So in a long text, each match of this pattern
-- gets a grapheme joiner, across which nothing composes, and which goes with the stray accents.
CREATE OR REPLACE MACRO _hierdb.long_runs() AS
    {'from_length': 1000, 'pattern': '([^' || chr(1) || '-' || chr(767) || ']{16})'};

-- texts(text_id, text) -> the same, composed and in lower case, with its accents.
CREATE OR REPLACE MACRO _hierdb.normalised(texts) AS TABLE
WITH _spaced AS (
    -- nfc_normalize stops at a NUL, and no-break spaces are too common for the slow way.
    SELECT text_id, replace(replace(text, chr(0), ' '), chr(160), ' ') AS text FROM query_table(texts)
),
-- One sign can stand for six letters, so this bounds how far a text can grow.
_compatible AS (
    SELECT text_id, left(_hierdb.compatible(text), length(text) + 500000) AS text FROM _spaced
),
_bounded AS (
    SELECT
        text_id,
        CASE
            WHEN length(text) < (_hierdb.long_runs()).from_length OR length(text) = strlen(text)
            THEN text
            ELSE regexp_replace(text, (_hierdb.long_runs()).pattern, '\1' || chr(847), 'g')
        END AS text
    FROM _compatible
)
SELECT
    text_id,
    -- Soft hyphens, joiners, stray accents, Hebrew and Arabic vowel points, emoji styles.
    regexp_replace(
        -- Latin letters and punctuation never compose.
        lower(CASE WHEN regexp_matches(text, '[^\x00-\x{2FF}\x{2010}-\x{20CF}]') THEN nfc_normalize(text) ELSE text END),
        '[\xAD\x{300}-\x{36F}\x{591}-\x{5BD}\x{5C1}\x{5C2}\x{640}\x{64B}-\x{652}'
        || '\x{200C}\x{200D}\x{2060}\x{FE00}-\x{FE0F}]',
        '',
        'g'
    ) AS text
FROM _bounded;

-- A normalised text without its accents. They go in Latin and Greek only: in other scripts the
-- marks are vowels, or tell letters apart.
CREATE OR REPLACE MACRO _hierdb.unaccented(given) AS
    CASE
        WHEN NOT regexp_matches(given, '[ß-ώḁ-ῷё]') THEN given
        ELSE array_to_string(list_transform(string_split(given, ' '), lambda w: CASE
            WHEN NOT regexp_matches(w, '[ß-ώḁ-ῷё]') THEN w
            ELSE array_to_string(list_transform(string_split(w, ''), lambda c: CASE
                WHEN c < 'ß' THEN c
                WHEN contains('ßæœøłđıςё', c) THEN
                    string_split('ss ae oe o l d i σ е', ' ')[instr('ßæœøłđıςё', c)]
                WHEN c <= 'ώ' OR c BETWEEN 'ḁ' AND 'ῷ' THEN strip_accents(c)
                ELSE c
            END), '')
        END), ' ')
    END;

-- texts(text_id, text) -> the same, normalised and unaccented.
CREATE OR REPLACE MACRO _hierdb.folded(texts) AS TABLE
SELECT text_id, _hierdb.unaccented(text) AS text FROM _hierdb.normalised(texts);

CREATE OR REPLACE MACRO _hierdb.single_spaced(given) AS
    regexp_replace(
        given,
        '[\x00-\x20\x85\x{1680}\x{200B}\x{2028}\x{2029}\x{FEFF}]{2,}'
        || '|[\x00-\x1F\x85\x{1680}\x{200B}\x{2028}\x{2029}\x{FEFF}]',
        ' ',
        'g'
    );

-- Of a folded text. It is equal for texts that differ only in case, accents or spacing.
CREATE OR REPLACE MACRO _hierdb.fingerprint(folded) AS
    md5_number_lower(trim(_hierdb.single_spaced(folded), ' '));

CREATE OR REPLACE MACRO _hierdb.fingerprints(texts) AS TABLE
SELECT text_id, _hierdb.fingerprint(text) AS fingerprint FROM _hierdb.folded(texts);
