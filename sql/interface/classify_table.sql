-- The body of classify_table(source, k, min_confidence, under, precision), and of
-- classify_table_METHOD. method_batch_scores stands for the method's own macro.
--
-- A repeated text is scored once. The recursion is a loop over batches of 1 to 4 million characters.
-- It keeps the scoring's memory flat however long the table is. Each batch reads the counts once, so
-- a larger model takes more.
WITH RECURSIVE _hierdb_rows AS MATERIALIZED (
    SELECT id, text, row_number() OVER () AS row_id, md5_number(coalesce(text, '')) AS text_key
    FROM (SELECT id, CAST(text AS VARCHAR) AS text FROM query_table(source))
    WHERE _hierdb.check_call($model_id, k, min_confidence, under)
        AND _hierdb.check_precision("precision", min_confidence, under, $as_calibrated)
),
_hierdb_firsts AS MATERIALIZED (
    SELECT text_key, min(row_id) AS text_id FROM _hierdb_rows GROUP BY text_key
),
_hierdb_texts AS MATERIALIZED (
    SELECT
        row_id AS text_id,
        text,
        CAST(
            sum(100 + least(coalesce(strlen(text), 0), 500000)) OVER (
                ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
            ) // (SELECT least(4000000, greatest(1000000, 2 * count(*))) FROM _hierdb.term_counts)
            AS INTEGER
        ) AS batch
    FROM _hierdb_rows
    WHERE row_id IN (SELECT text_id FROM _hierdb_firsts)
),
-- DuckDB 2 gives a round one thread for each 2,048 rows of the round before, so each gets empty ones.
_hierdb_ballast AS (
    FROM range(2048 * least(8, CAST(current_setting('threads') AS INTEGER)))
),
_hierdb_answers (
    next_batch, text_id, rank, category_id, confidence, status, guess_id, guess_confidence
) AS (
    SELECT
        0, CAST(NULL AS BIGINT), 1, CAST(NULL AS INTEGER), CAST(NULL AS DOUBLE),
        CAST(NULL AS VARCHAR), CAST(NULL AS INTEGER), CAST(NULL AS DOUBLE)
    FROM _hierdb_ballast
    UNION ALL
    (
        WITH _batch AS MATERIALIZED (
            SELECT batch, text_id, text
            FROM _hierdb_texts
            WHERE batch = (SELECT max(next_batch) FROM _hierdb_answers)
        ),
        _scored AS (
            SELECT * FROM method_batch_scores('_batch', under)
        )
        SELECT batch + 1, text_id, rank, category_id, confidence, status, guess_id, guess_confidence
        FROM (
            SELECT batch, text_id FROM _batch
            UNION ALL
            SELECT batch, NULL FROM (SELECT DISTINCT batch FROM _batch), _hierdb_ballast
        )
        LEFT JOIN _hierdb.answers('_scored', k, min_confidence, "precision", under, $backs_off) USING (text_id)
    )
)
SELECT $shown_columns
FROM (SELECT id, row_id, text_id FROM _hierdb_rows JOIN _hierdb_firsts USING (text_key))
JOIN _hierdb.with_paths('_hierdb_answers') USING (text_id)
ORDER BY row_id, rank
