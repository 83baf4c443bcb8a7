-- The candidates of a semantic model of format 1, by that file's own macros and tables, for
-- work_inbox(text_id, text) and work_vectors(text_id, vector). The embedding suggests $suggestions.
CREATE OR REPLACE TEMP TABLE work_placed AS FROM _hierdb.placed_words('work_inbox');
CREATE OR REPLACE TEMP TABLE work_query AS FROM _hierdb.text_features('work_placed');
CREATE OR REPLACE TEMP TABLE work_postings AS
FROM _hierdb.blend_postings('work_query', $under::VARCHAR);

CREATE OR REPLACE TEMP TABLE work_chosen AS
WITH suggested AS (
    SELECT text_id, unnest(arg_max(category_id, cosine, $suggestions)) AS category_id, 0e0 AS entity
    FROM (
        SELECT text_id, category_id, list_dot_product(vector, centroid) AS cosine
        FROM work_vectors, _hierdb.blend_meanings SEMI JOIN _hierdb.blend_categories USING (category_id)
        WHERE $under::VARCHAR IS NULL OR category_id IN (FROM _hierdb.branch($under::VARCHAR))
    )
    WHERE cosine > 0
    GROUP BY text_id
),
searched AS (
    SELECT text_id, category_id, entity
    FROM _hierdb.blend_candidates(
        'work_inbox', 'work_query', 'work_postings', $under::VARCHAR, $candidates
    )
)
SELECT
    * EXCLUDE (vector, centroid, name),
    list_dot_product(vector, centroid)::DOUBLE AS meaning,
    list_dot_product(vector, name)::DOUBLE AS name_meaning
FROM (
    SELECT text_id, category_id, max(entity) AS entity
    FROM (FROM suggested UNION ALL FROM searched)
    GROUP BY ALL
)
JOIN work_vectors USING (text_id)
JOIN _hierdb.blend_meanings USING (category_id)
JOIN _hierdb.blend_categories USING (category_id);

-- Its macros use the semantic network when this is set, and `explain` reads the first text's from it.
SET VARIABLE hierdb_meanings = (
    SELECT coalesce(list({'id': category_id, 'signals': [meaning, name_meaning]}), [])
    FROM work_chosen
    WHERE text_id = 0
);

WITH signalled AS MATERIALIZED (
    FROM _hierdb.blend_signals('work_placed', 'work_query', 'work_postings', 'work_chosen')
),
odds AS (
    SELECT text_id, category_id, exp(sum(score)) AS odds
    FROM _hierdb.blend_units('signalled')
    GROUP BY text_id, category_id
)
SELECT text_id, category_id, odds / (1 + sum(odds) OVER (PARTITION BY text_id)) AS confidence FROM odds;
