-- What a text means. Its vector is the sum of its words' pretrained meanings and its features'
-- trained vectors. All are whole numbers, so a sum is the same in any order.

-- understood_words and text_features -> the vectors to sum.
CREATE OR REPLACE MACRO _hierdb.vector_terms(placed, query) AS TABLE
SELECT text_id, kind, place, false AS is_meaning, weight, vector
FROM (FROM query_table(query) WHERE place < _hierdb.words_summed()[kind + 1])
JOIN _hierdb.blend_vectors USING (feature_id)
UNION ALL
SELECT text_id, 0, place, true, weight, vector
FROM (
    SELECT
        text_id, place,
        CASE WHEN meant IN (SELECT word FROM _hierdb.blend_meanings) THEN meant ELSE stems.word END AS word
    FROM query_table(placed)
    LEFT JOIN _hierdb.blend_stem_meanings AS stems USING (term)
    WHERE place < _hierdb.meanings_summed()
)
JOIN _hierdb.blend_meanings USING (word);

-- -> (text_id, meanings_only, scale, vector): two sums for each text, scaled as prototypes are.
CREATE OR REPLACE MACRO _hierdb.text_vectors(placed, query) AS TABLE
WITH _slices AS (
    SELECT text_id, is_meaning, start, _hierdb.summed_slice(factor, vector, start) AS sums
    FROM (
        SELECT *, weight::DOUBLE AS factor, unnest(range(0, _hierdb.dimensions(), _hierdb.slice_width())) AS start
        FROM _hierdb.vector_terms(placed, query)
    )
    GROUP BY text_id, is_meaning, start
),
_parts AS (
    SELECT
        text_id,
        flatten(list(sums ORDER BY start) FILTER (is_meaning)) AS meanings,
        flatten(list(sums ORDER BY start) FILTER (NOT is_meaning)) AS features
    FROM _slices
    GROUP BY text_id
),
_sums AS (
    SELECT
        text_id, unnest([true, false]) AS meanings_only,
        unnest([meanings, list_transform(
            -- DuckDB 1.4 crashes on zipping a list that is NULL in every row.
            list_zip(coalesce(meanings, []), coalesce(features, [])),
            lambda pair: coalesce(pair[1], 0) + coalesce(pair[2], 0)
        )]) AS total
    FROM _parts
),
-- A step of its own, or the lambda below would work the scale out for each entry.
_scaled AS (
    SELECT
        *,
        _hierdb.prototype_length() / sqrt(
            list_dot_product(total, total) + (_hierdb.vector_padding()::DOUBLE * _hierdb.vector_unit()) ^ 2
        ) AS scale
    FROM _sums
    WHERE total IS NOT NULL
)
SELECT
    text_id, meanings_only, scale,
    list_transform(total, lambda value: floor(value * scale + 0.5e0)::FLOAT) AS vector
FROM _scaled;

-- text_vectors -> the categories whose trained vectors lie nearest, within the nearest cells.
CREATE OR REPLACE MACRO _hierdb.nearest_categories(vectors, under) AS TABLE
WITH _whole AS (SELECT text_id, vector AS text FROM query_table(vectors) WHERE NOT meanings_only),
_searched AS (
    SELECT
        text_id, any_value(text) AS text,
        CASE
            WHEN under IS NULL THEN max(
                _hierdb.rank_key(1e-3 + list_dot_product(text, centre)::DOUBLE / 1e9, cell),
                _hierdb.cells_searched()
            )
            ELSE list(_hierdb.rank_key(0, cell))
        END AS cells
    FROM _whole, (SELECT cell, vector::FLOAT[] AS centre FROM _hierdb.blend_cells)
    GROUP BY text_id
),
_best AS (
    SELECT
        text_id,
        unnest(max(
            _hierdb.rank_key(greatest(0, list_dot_product(text, vector)::DOUBLE) / 1e9, category_id),
            _hierdb.vector_candidates()
        )) AS key
    FROM (SELECT text_id, text, _hierdb.ranked_id(unnest(cells)) AS cell FROM _searched)
    JOIN (
        SELECT cell, category_id, vector::FLOAT[] AS vector
        FROM _hierdb.blend_prototypes
        WHERE cell IS NOT NULL AND (under IS NULL OR category_id IN (FROM _hierdb.branch(under)))
    ) USING (cell)
    GROUP BY text_id
)
SELECT text_id, _hierdb.ranked_id(key) AS category_id FROM _best WHERE _hierdb.ranked_score(key) > 0;

-- Each prototype of each candidate, with its cosine. Untrained ones meet the meanings alone.
CREATE OR REPLACE MACRO _hierdb.prototype_hits(vectors, chosen) AS TABLE
WITH _prototypes AS MATERIALIZED (
    SELECT
        category_id, role, fingerprint, vector::FLOAT[] AS prototype,
        role IN ('centroid', 'name') AS meanings_only
    FROM _hierdb.blend_prototypes
    SEMI JOIN query_table(chosen) USING (category_id)
)
SELECT
    text_id, category_id, role, fingerprint, meanings_only, scale, prototype,
    greatest(0, list_dot_product(vector, prototype)::DOUBLE) / _hierdb.prototype_length() ^ 2 AS cosine
FROM query_table(chosen)
JOIN query_table(vectors) USING (text_id)
JOIN _prototypes USING (category_id, meanings_only);

CREATE OR REPLACE MACRO _hierdb.vector_signals(vectors, chosen) AS TABLE
SELECT
    text_id, category_id,
    max(cosine * (role = 'trained')::INTEGER) AS vector_trained,
    max(cosine * (role = 'example')::INTEGER) AS vector_example,
    max(cosine * (role = 'centroid')::INTEGER) AS vector_centroid,
    max(cosine * (role = 'name')::INTEGER) AS vector_name
FROM _hierdb.prototype_hits(vectors, chosen)
GROUP BY text_id, category_id;
