-- What $shown_columns stands for in classify and classify_table. Only a call that may leave a row
-- unfiled gets the three columns that say so.
COLUMNS(lambda _column: CASE
    WHEN _column IN ('status', 'best_guess', 'guess_confidence')
        THEN min_confidence IS NOT NULL OR "precision" IS NOT NULL
    ELSE _column NOT IN ('text_id', 'row_id') AND (_column <> 'code' OR $has_codes)
END)
