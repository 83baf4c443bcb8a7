"""Stage 4: score texts, by the SQL in the file or by an executor that equals it."""
