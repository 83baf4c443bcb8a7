-- The pruned hierarchy, and the training text that each strategy takes from it.

-- hits(text_id, category_id) -> the classes to choose among (see score/forks.sql), with one row for
-- each category whose own documents train a class. is_answer marks those that a choice leads to.
--
--     flat       one fork; a candidate has its own documents
--     ancestors  and those of its ancestors up to `height` levels above, if no other candidate
--                shares them
--     top-down   a fork at each node of the pruned tree; a child has all of the pruned tree below it
CREATE OR REPLACE MACRO _hierdb.deep_classes(hits, under, training, height) AS TABLE
WITH _lineages AS (
    SELECT
        text_id,
        category_id AS hit_id,
        unnest(lineage) AS category_id,
        depth - generate_subscripts(lineage, 1) AS levels_up
    FROM query_table(hits)
    JOIN _hierdb.categories USING (category_id)
),
_pruned_tree AS MATERIALIZED (
    SELECT
        text_id, category_id,
        count(*) AS hits_below,
        arg_min(hit_id, levels_up) AS nearest_id,
        min(levels_up) AS levels_up
    FROM _lineages
    SEMI JOIN (FROM _hierdb.category_sizes WHERE length > 0) USING (category_id)
    WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
    GROUP BY text_id, category_id
),
_walked AS (
    SELECT text_id AS owner_id, category_id FROM _pruned_tree WHERE training = 'top-down'
),
_members AS (
    SELECT text_id, -1 AS fork_id, nearest_id AS class_id, category_id, levels_up = 0 AS is_answer
    FROM _pruned_tree
    WHERE (training IN ('flat', 'ancestors') AND levels_up = 0)
        OR (training = 'ancestors' AND hits_below = 1 AND levels_up <= height)
    UNION ALL
    SELECT owner_id, fork_id, class_id, category_id, true FROM _hierdb.routes('_walked')
)
SELECT
    *,
    min(class_id) OVER fork < max(class_id) OVER fork AS is_contested
FROM _members
WINDOW fork AS (PARTITION BY text_id, fork_id);

-- From a classifier's scored(text_id, fork_id, class_id, score) to (text_id, category_id, score).
-- It need not score a class that has no rival.
CREATE OR REPLACE MACRO _hierdb.deep_walk(classes, scored) AS TABLE
SELECT text_id, category_id, sum(coalesce(lag, 0)) AS score
FROM (FROM query_table(classes) WHERE is_answer)
LEFT JOIN _hierdb.trailing(scored) USING (text_id, fork_id, class_id)
GROUP BY text_id, category_id;
