-- The phrases by which a text can mention a possible answer. They lack a qualifier in brackets, as in
-- "Mercury (planet)". A stop word names nothing, nor does a phrase that many share, such as "Other".
INSERT INTO _hierdb.blend_names
WITH _labels AS (
    SELECT {'category_id': category_id, 'label': label} AS text_id, regexp_replace(label, ' \([^()]*\)$', '') AS text
    FROM (
        SELECT category_id, unnest(list_distinct([name] || coalesce(aliases, []))) AS label
        FROM _hierdb.categories
        WHERE path <> '(nowhere)'
            AND (listed OR category_id IN (SELECT category_id FROM _hierdb.category_sizes))
    )
),
_label_words AS MATERIALIZED (
    SELECT text_id, unnest(words) AS word, generate_subscripts(words, 1) AS place
    FROM _hierdb.text_words('_labels')
    WHERE len(words) <= _hierdb.longest_mention()
),
_phrases AS (
    SELECT DISTINCT
        string_agg(term, ' ' ORDER BY place) AS phrase, arg_min(term, place) AS term,
        count(*) AS size, text_id.category_id
    FROM _label_words
    JOIN _hierdb.word_terms('_label_words') USING (word)
    GROUP BY text_id
    HAVING NOT bool_and(word IN (FROM _hierdb.stop_words))
)
FROM _phrases
QUALIFY count(*) OVER (PARTITION BY phrase) <= 8
ORDER BY phrase, category_id;
