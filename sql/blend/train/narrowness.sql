-- How plainly the examples come from a part of the taxonomy only, in two numbers from 0 to 1.
--
-- A random sample that misses many branches has met many others only rarely (three times or fewer),
-- as in Good and Turing's estimate. `few_categories` is the share of categories that were missed, if
-- under a fifth of the others are rare. `narrowness` also looks at the levels above, where a shop
-- with one department looks the same, so its doubt fades sooner as the examples grow in number.
WITH sizes AS (
    SELECT category_id, count(*) AS documents FROM _hierdb.documents GROUP BY category_id
),
-- The only example of a category that no taxonomy lists cannot be held out, and teaches nothing.
answers AS MATERIALIZED (
    SELECT lineage, if(listed OR documents > 1, coalesce(documents, 0), 0) AS documents
    FROM _hierdb.categories
    LEFT JOIN sizes USING (category_id)
    WHERE (SELECT count(*) FROM _hierdb.documents) < 20000 AND (
        documents > 0
        OR category_id NOT IN (SELECT parent_id FROM _hierdb.categories WHERE depth > 1)
    )
),
branches AS (
    SELECT level, count(*) AS answers, sum(documents) AS documents
    FROM answers, (SELECT unnest(range(1, max(depth) + 1)) AS level FROM _hierdb.categories)
    GROUP BY level, lineage[least(level, len(lineage))]
),
levels AS (
    SELECT
        level,
        sum(documents) AS examples,
        sum(if(documents = 0, answers, 0)) / sum(answers) AS missed,
        sum(if(documents <= 3, documents, 0)) / examples AS rare_examples,
        count_if(documents BETWEEN 1 AND 3) / count_if(documents > 0) AS rare_branches
    FROM branches
    GROUP BY level
    HAVING examples > 0
),
doubts AS (
    SELECT
        level,
        missed * (1 - 5 * rare_branches) * least(1, log(10, 20000 / examples)) AS by_categories,
        (missed - 10 * rare_examples) * greatest(0, least(1, log(5, 2000 / examples))) AS by_level
    FROM levels
)
SELECT
    round(greatest(0, arg_max(by_categories, level)), 3) AS few_categories,
    round(greatest(few_categories, max(by_level)), 3) AS narrowness
FROM doubts
