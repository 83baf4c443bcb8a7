-- Text to words, for any script and in core SQL alone.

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

CREATE OR REPLACE MACRO _hierdb.is_character_pair(word) AS
    strlen(word) >= 6 AND length(word) = 2 AND regexp_matches(word, _hierdb.unspaced());

CREATE OR REPLACE MACRO _hierdb.word_symbols() AS '+#';

-- Symbols count where they end a word: c#, a+ and the c++ of c++11, but not #tag or salt+pepper.
CREATE OR REPLACE MACRO _hierdb.keep_final_symbols(spaced) AS
    regexp_replace(
        regexp_replace(regexp_replace(spaced, '([^ +#]\+\+)', '\1 ', 'g'), '[+#]+([^ +#])', ' \1', 'g'),
        '(^| )[+#]+',
        ' ',
        'g'
    );

-- normalised(text_id, text) -> (text_id, words): runs of letters, digits and marks, in order.
CREATE OR REPLACE MACRO _hierdb.split_words(normalised) AS TABLE
WITH _spaced AS (
    SELECT text_id, regexp_replace(text, '[^\pL\pN\pM +#]+', ' ', 'g') AS text
    FROM query_table(normalised)
),
_all_spaced AS (
    SELECT
        text_id,
        CASE
            WHEN regexp_matches(text, _hierdb.unspaced()) THEN _hierdb.split_unspaced(text)
            ELSE text
        END AS text
    FROM _spaced
)
SELECT
    text_id,
    list_filter(
        string_split(
            CASE WHEN regexp_matches(text, '[+#]') THEN _hierdb.keep_final_symbols(text) ELSE text END,
            ' '
        ),
        lambda word: word <> ''
    ) AS words
FROM _all_spaced;

-- texts(text_id, text) -> (text_id, words), with the accents that a stemmer needs.
CREATE OR REPLACE MACRO _hierdb.text_spellings(texts) AS TABLE
WITH _normalised AS (FROM _hierdb.normalised(texts))
FROM _hierdb.split_words('_normalised');

-- The same without accents, which is how words are stored and looked up.
CREATE OR REPLACE MACRO _hierdb.text_words(texts) AS TABLE
WITH _folded AS (FROM _hierdb.folded(texts))
FROM _hierdb.split_words('_folded');
