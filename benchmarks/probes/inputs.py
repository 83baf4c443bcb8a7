"""Write the inputs that the speed benchmark derives from a set's test texts."""

import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from harness import Figures, column, serve

ARGUMENT_CHARACTERS = 2_000


def lengthen(test_file: str, rows: str, output: str) -> Figures:
    """Test texts, each with a word of another added, so that spotting repeats gains little."""
    texts = column(test_file, "text")
    words = [word for text in texts for word in text.split()]
    pick = random.Random(0).choice
    pq.write_table(
        pa.table({"text": [f"{pick(texts)} {pick(words)}" for _ in range(int(rows))]}), output
    )
    return {}


def typical_text(test_file: str, output: str) -> Figures:
    """The text of median length, fit to be a command's argument."""
    texts = sorted(column(test_file, "text"), key=len)
    Path(output).write_text(texts[len(texts) // 2][:ARGUMENT_CHARACTERS].replace("\0", " "))
    return {}


if __name__ == "__main__":
    serve(lengthen, typical_text)
