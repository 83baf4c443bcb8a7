-- Choosing by a walk down a tree, as `deep` and `top-down` do.
--
-- A fork is a node at which a classifier chooses among classes: one for each child, and one with the
-- node's own id, which means stop here. The root is the fork -1.

-- placed(owner_id, category_id) -> the choices that lead from the root to each category.
CREATE OR REPLACE MACRO _hierdb.routes(placed) AS TABLE
SELECT
    owner_id,
    category_id,
    unnest([-1] || lineage) AS fork_id,
    unnest(lineage || [category_id]) AS class_id
FROM query_table(placed)
JOIN _hierdb.categories USING (category_id);

-- scored(text_id, fork_id, class_id, score) -> how far each class trails the best at its fork. A
-- category's score is the sum of these on its route, so the greedy walk's end has 0 and is first.
CREATE OR REPLACE MACRO _hierdb.trailing(scored) AS TABLE
SELECT text_id, fork_id, class_id, score - max(score) OVER (PARTITION BY text_id, fork_id) AS lag
FROM query_table(scored);

-- The parts of scored(text_id, category_id, score): those of its words, from
-- by_word(text_id, category_id, word, part), and one with no word for the rest.
CREATE OR REPLACE MACRO _hierdb.with_rest(scored, by_word) AS TABLE
SELECT text_id, category_id, word, 'examples' AS source, part FROM query_table(by_word)
UNION ALL
SELECT text_id, category_id, NULL, 'other', any_value(score) - coalesce(sum(part), 0)
FROM query_table(scored)
LEFT JOIN query_table(by_word) USING (text_id, category_id)
GROUP BY text_id, category_id;
