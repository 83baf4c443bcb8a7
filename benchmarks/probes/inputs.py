"""Write the inputs that the speed benchmark derives from a set's test texts."""

import random
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from harness import Figures, column, serve

ARGUMENT_CHARACTERS = 2_000
MOST_TEXTS, MOST_WORDS = 4_000, 300_000


def lengthen(test_file: str, rows: str, output: str) -> Figures:
    """Test texts, each with a word of another added, so that spotting repeats gains little."""
    texts = column(test_file, "text")
    words = [word for text in texts for word in text.split()]
    pick = random.Random(0).choice
    pq.write_table(
        pa.table({"text": [f"{pick(texts)} {pick(words)}" for _ in range(int(rows))]}), output
    )
    return {}


def of_length(test_file: str, words: str, output: str) -> Figures:
    """Distinct texts of so many words, each cut from test texts of one category in a row."""
    size, draw, by_path = int(words), random.Random(0), defaultdict(list)
    paths = column(test_file, "path")
    for text, path in zip(column(test_file, "text"), paths, strict=True):
        by_path[path].append(text.split() or ["-"])

    def made(path: str) -> str:
        found: list[str] = []
        while len(found) < size:
            found += draw.choice(by_path[path])
        return " ".join(found[:size])

    texts = dict.fromkeys(map(made, draw.choices(paths, k=min(MOST_TEXTS, MOST_WORDS // size))))
    pq.write_table(pa.table({"text": [*texts]}), output)
    return {}


def typical_text(test_file: str, output: str) -> Figures:
    """The text of median length, fit to be a command's argument."""
    texts = sorted(column(test_file, "text"), key=len)
    Path(output).write_text(texts[len(texts) // 2][:ARGUMENT_CHARACTERS].replace("\0", " "))
    return {}


if __name__ == "__main__":
    serve(lengthen, of_length, typical_text)
