-- Add to work_misses the rows of work_rows(id, text, category) whose best answer is another category.
CREATE TEMP TABLE IF NOT EXISTS work_misses (
    text VARCHAR,
    category VARCHAR,
    suggestion VARCHAR,
    confidence DOUBLE,
    own_confidence DOUBLE
);

INSERT INTO work_misses
SELECT text, given.category, best.category, best.confidence, coalesce(own.confidence, 0)
FROM work_rows AS given
JOIN work_answers AS best ON best.id = given.id AND best.rank = 1
LEFT JOIN work_answers AS own ON own.id = given.id AND own.category = given.category
WHERE best.category <> given.category;
