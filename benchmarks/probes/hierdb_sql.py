"""A model file in stock DuckDB, with hierdb never imported."""

from tempfile import TemporaryDirectory

import duckdb
from harness import WARM_UP_TEXTS, Figures, best_seconds, column, serve, time_singly

SINGLE_QUERIES = 15
ONE_TEXT, WHOLE_TABLE = "FROM classify(?)", "FROM classify_table('inbox')"
FILL_INBOX = """
    CREATE OR REPLACE TEMP TABLE inbox AS
    SELECT row_number() OVER () AS id, text FROM read_parquet(?) LIMIT ?
"""


def many(path: str, test_file: str, memory_limit: str | None = None) -> Figures:
    with TemporaryDirectory() as spill, duckdb.connect(path, read_only=True) as database:
        database.execute("SET enable_progress_bar = false")
        database.execute("SET temp_directory = ?", [spill])
        if memory_limit:
            database.execute("SET memory_limit = ?", [memory_limit])

        def classify_inbox(expected_rows: int) -> None:
            answers = database.execute(WHOLE_TABLE).fetchall()
            if len(answers) != expected_rows:
                raise SystemExit(f"{expected_rows} texts got {len(answers)} answers.")

        def fill_inbox(most_rows: int | None) -> int:
            [(rows,)] = database.execute(FILL_INBOX, [test_file, most_rows]).fetchall()
            return rows

        classify_inbox(fill_inbox(WARM_UP_TEXTS))
        rows = fill_inbox(None)
        taken = best_seconds(lambda: classify_inbox(rows))
    return {"seconds": taken, "texts_per_second": rows / taken}


def one(path: str, test_file: str) -> Figures:
    texts = column(test_file, "text")[:SINGLE_QUERIES]
    with duckdb.connect(path, read_only=True) as database:
        return time_singly(lambda text: database.execute(ONE_TEXT, [text]).fetchall(), texts)


if __name__ == "__main__":
    serve(many, one)
