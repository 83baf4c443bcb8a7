-- Number the features of work_blend_documents and of the taxonomy. Known ones keep their ids.
CREATE OR REPLACE TEMP TABLE work_blend_labels AS
SELECT category_id, part, text
FROM (
    SELECT category_id, name, array_to_string(aliases, ' ') AS aliases, description
    FROM _hierdb.categories
    WHERE category_id IN (
        SELECT unnest(lineage) FROM _hierdb.categories SEMI JOIN work_blend_scope USING (category_id)
    )
)
UNPIVOT (text FOR part IN (name, aliases, description))
ORDER BY category_id, part;

CREATE OR REPLACE TEMP TABLE work_blend_vocabulary AS
WITH _texts AS (
    SELECT 0 AS text_id, text FROM work_blend_documents
    UNION ALL
    SELECT 0, text FROM work_blend_labels
),
word_lists AS MATERIALIZED (
    SELECT words[:_hierdb.words_read(0)] AS words FROM _hierdb.text_words('_texts')
),
neighbours AS (
    SELECT DISTINCT unnest(words[:-2]) AS first, unnest(words[2:]) AS second
    FROM (SELECT words[:_hierdb.words_read(1)] AS words FROM word_lists WHERE len(words) > 1)
),
_distinct_words AS MATERIALIZED (
    SELECT word, term FROM _hierdb.words WHERE word IN (SELECT unnest(words) FROM word_lists)
),
wanted AS (
    SELECT DISTINCT 0 AS kind, term AS feature FROM _distinct_words
    UNION ALL
    SELECT DISTINCT 1, one.term || ' ' || other.term
    FROM neighbours
    JOIN _distinct_words AS one ON one.word = first
    JOIN _distinct_words AS other ON other.word = second
    UNION ALL
    SELECT DISTINCT 2, feature FROM _hierdb.grams('_distinct_words')
)
SELECT
    coalesce(
        feature_id,
        (SELECT coalesce(max(feature_id), -1) FROM _hierdb.blend_features)
        + row_number() OVER (ORDER BY feature, kind)
    )::INTEGER AS feature_id,
    kind::TINYINT AS kind,
    feature
FROM wanted
LEFT JOIN _hierdb.blend_features USING (kind, feature);
