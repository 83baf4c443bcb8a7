-- For each row of work_truth: how often the best candidate is the answer, how often any is, how often
-- one shares the answer's top level, and how often the candidates span several top levels. The
-- middle two go by all the rows of work_labelled.
WITH found AS (
    SELECT
        text_id,
        arg_min(category_id, rank) AS best_id,
        list(category_id) AS ids,
        list(DISTINCT top) AS tops
    FROM work_ranked
    JOIN (SELECT category_id, names[1] AS top FROM _hierdb.categories) USING (category_id)
    GROUP BY text_id
),
of_the_best AS (
    SELECT
        count(*) AS texts,
        avg(if(best_id = category_id, 1, 0)) AS exact,
        avg(if(len(tops) > 1, 1, 0)) AS candidates_span_top_levels
    FROM work_truth
    LEFT JOIN found USING (text_id)
),
of_all AS (
    SELECT
        avg(if(list_contains(ids, category_id), 1, 0)) AS candidates_hold_answer,
        avg(if(list_contains(tops, split_part(key, chr(31), 1)), 1, 0)) AS candidates_hold_top_level
    FROM work_labelled
    LEFT JOIN found USING (text_id)
)
FROM of_the_best, of_all;
