-- How much of each feature a category holds. Each of its examples, its last name, and its whole
-- path count as a vector of length 1 for each kind of feature.
--
-- work_blend_examples has those vectors summed; work_blend_names has each node's name's features.
CREATE OR REPLACE TEMP TABLE work_blend_masses AS
WITH answerable AS (
    SELECT category_id, lineage
    FROM _hierdb.categories
    SEMI JOIN work_blend_categories USING (category_id)
    SEMI JOIN work_blend_scope USING (category_id)
),
gathered AS MATERIALIZED (
    SELECT
        feature_id, category_id, any_value(kind) AS kind,
        sum(mass)::FLOAT AS examples,
        (sum(texts) + max(in_name))::INTEGER AS texts,
        max(in_name) AS in_name,
        max(in_path) AS in_path
    FROM (
        SELECT feature_id, category_id, kind, mass, texts, 0::TINYINT AS in_name, 0::TINYINT AS in_path
        FROM work_blend_examples
        SEMI JOIN answerable USING (category_id)
        WHERE fold IS DISTINCT FROM $held_out
        UNION ALL
        SELECT feature_id, category_id, kind, 0, 0, (node_id = category_id)::TINYINT, 1
        FROM (SELECT category_id, unnest(lineage) AS node_id FROM answerable)
        JOIN work_blend_names USING (node_id)
    )
    GROUP BY feature_id, category_id
),
label_sizes AS (
    SELECT
        category_id, kind,
        (1 / sqrt(greatest(1, sum(in_name))))::FLOAT AS name_part,
        (1 / sqrt(greatest(1, sum(in_path))))::FLOAT AS path_part
    FROM gathered
    GROUP BY category_id, kind
)
SELECT
    feature_id, category_id, kind, texts, examples,
    in_name::BOOLEAN AS in_name,
    in_path::BOOLEAN AS in_path,
    examples + in_name * name_part + in_path * path_part AS mass
FROM gathered
JOIN label_sizes USING (category_id, kind);
