-- Add to work_misses the rows of work_rows(id, text, category) whose best answer is another category.
-- In a $multi_label model, that is the best one that the text lacks, if it leads the row's own.
CREATE TEMP TABLE IF NOT EXISTS work_misses (
    text VARCHAR,
    category VARCHAR,
    suggestion VARCHAR,
    confidence DOUBLE,
    own_confidence DOUBLE
);

INSERT INTO work_misses
WITH filed AS (
    SELECT id, path AS category
    FROM work_rows
    JOIN _hierdb.documents USING (text)
    JOIN _hierdb.categories USING (category_id)
    WHERE $multi_label
),
best AS (
    FROM work_answers
    ANTI JOIN filed USING (id, category)
    QUALIFY rank = min(rank) OVER (PARTITION BY id)
)
SELECT text, given.category, best.category, best.confidence, coalesce(own.confidence, 0)
FROM work_rows AS given
JOIN best USING (id)
LEFT JOIN work_answers AS own ON own.id = given.id AND own.category = given.category
WHERE best.category <> given.category AND coalesce(own.rank > best.rank, true);
