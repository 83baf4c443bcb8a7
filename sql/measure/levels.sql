-- Level by level, from work_paths(truth, predicted).
-- A prediction is right at level l if its first l names equal the answer's.
--
--     precision(l) = right(l) / predictions of depth >= l
--     recall(l)    = right(l) / answers of depth >= l
--
-- Macro-F1 is the mean F1 of the categories that occur in the answers at that level.
WITH nodes AS (
    SELECT
        level,
        if(len(truth) >= level, _hierdb.key(truth[:level]), NULL) AS truth,
        if(len(predicted) >= level, _hierdb.key(predicted[:level]), NULL) AS predicted
    FROM (SELECT *, unnest(range(1, greatest(len(truth), len(predicted)) + 1)) AS level FROM work_paths)
),
tallies AS (
    SELECT level, sum(answer) AS answers, sum(prediction) AS predictions, sum(hit) AS hits
    FROM (
        SELECT level, truth AS node, 1 AS answer, 0 AS prediction, if(truth = predicted, 1, 0) AS hit
        FROM nodes
        UNION ALL
        SELECT level, predicted, 0, 1, 0 FROM nodes
    )
    WHERE node IS NOT NULL
    GROUP BY level, node
)
SELECT
    level,
    sum(answers) AS answers,
    sum(predictions) AS predictions,
    sum(hits) AS right,
    coalesce(sum(hits) / nullif(sum(predictions), 0), 0) AS precision,
    coalesce(sum(hits) / nullif(sum(answers), 0), 0) AS recall,
    2 * sum(hits) / sum(answers + predictions) AS micro_f1,
    coalesce(avg(2 * hits / (answers + predictions)) FILTER (answers > 0), 0) AS macro_f1
FROM tallies
GROUP BY level
ORDER BY level;
