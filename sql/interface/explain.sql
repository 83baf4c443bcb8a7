-- The body of explain(query, k, under), and of explain_METHOD: the best candidates, each with its
-- score split by where it came from, and by word. examples + ancestors + name + other = score.
-- method_scores and method_parts stand for the method's own macros.
WITH _text AS MATERIALIZED (
    SELECT 0 AS text_id, _given AS text
    FROM (SELECT CAST(query AS VARCHAR) AS _given)
    WHERE _hierdb.check_call($model_id, k, NULL, under)
),
_scored AS (
    SELECT * FROM method_scores('_text', under)
),
_shown AS MATERIALIZED (
    SELECT rank, category_id, round(confidence, 6) AS confidence
    FROM _hierdb.ranked('_scored')
    WHERE rank <= k
),
_shown_parts AS MATERIALIZED (
    SELECT * FROM method_parts('_text', under) SEMI JOIN _shown USING (category_id)
),
_by_source AS (
    SELECT
        category_id,
        sum(part) AS score,
        sum(if(source = 'examples', part, 0)) AS examples,
        sum(if(source = 'ancestors', part, 0)) AS ancestors,
        sum(if(source = 'name', part, 0)) AS from_name,
        max(if(source = 'nearest example', word, NULL)) AS nearest_example
    FROM _shown_parts
    GROUP BY category_id
),
_by_word AS (
    SELECT category_id, list({'word': word, 'weight': weight} ORDER BY weight DESC, word) AS words
    FROM (
        SELECT category_id, word, round(sum(part), 6) AS weight
        FROM _shown_parts
        WHERE word IS NOT NULL
        GROUP BY category_id, word
    )
    WHERE weight <> 0
    GROUP BY category_id
)
SELECT
    rank,
    path AS category,
    confidence,
    code,
    round(score, 6) AS score,
    round(examples, 6) AS examples,
    round(ancestors, 6) AS ancestors,
    round(from_name, 6) AS name,
    round(score - examples - ancestors - from_name, 6) + 0 AS other,
    coalesce(words, []) AS words,
    nearest_example
FROM _shown
JOIN _hierdb.categories USING (category_id)
LEFT JOIN _by_source USING (category_id)
LEFT JOIN _by_word USING (category_id)
ORDER BY rank
