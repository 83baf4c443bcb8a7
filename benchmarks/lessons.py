"""The ways in which users teach a model, drawn from a set's training split."""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq
from data_sets import DataSet

import hierdb

Rows = list[tuple[str, str]]
ROWS, LONGEST_TEXT = 300, 4000


def rows_of(file: Path) -> Rows:
    return list(
        zip(*pq.read_table(file, columns=["text", "path"]).to_pydict().values(), strict=True)
    )


def shuffled_rows(data: DataSet, seed: int = 0) -> Rows:
    rows = sorted({(text[:LONGEST_TEXT], path) for text, path in rows_of(data.train)})
    random.Random(seed).shuffle(rows)
    return rows


def taxonomy_of(rows: Rows) -> list[dict[str, str]]:
    return [{"path": path} for path in sorted({path for _, path in rows})]


def at_random(rows: Rows, model: hierdb.Model) -> Rows:
    return rows


def corrections(rows: Rows, model: hierdb.Model) -> Rows:
    guesses = model.classify_many([text for text, _ in rows])["category"].to_pylist()
    return [row for row, guess in zip(rows, guesses, strict=True) if guess != row[1]]


def least_sure(rows: Rows, model: hierdb.Model) -> Rows:
    sure = model.classify_many([text for text, _ in rows])["confidence"].fill_null(0).to_pylist()
    return [row for _, row in sorted(zip(sure, rows, strict=True))]


def six_categories(rows: Rows, model: object) -> Rows:
    large = [path for path, _ in Counter(path for _, path in rows).most_common(24)][::4]
    return [row for row in rows if row[1] in large]


def one_branch(rows: Rows, model: object) -> Rows:
    tops = Counter(path.split(" > ")[0] for _, path in rows).most_common(3)
    return [row for row in rows if row[1].split(" > ")[0] == tops[-1][0]]


def each_category(rows: Rows, count: int) -> Rows:
    met: Counter[str] = Counter()
    return [row for row in rows if met.update([row[1]]) or met[row[1]] <= count]


LESSONS: dict[str, Callable[[Rows, hierdb.Model], Rows]] = {
    "at random": at_random,
    "corrections": corrections,
    "least sure": least_sure,
    "six categories": six_categories,
    "one branch": one_branch,
}
"""Each puts the rows that a user would pick first, given the model as it is."""


class Filed(NamedTuple):
    share: float
    precision: float

    def __str__(self) -> str:
        return f"{self.share:.0%} at {self.precision:.3f}" if self.share else "none"


def filed(model: hierdb.Model, rows: Rows, precision: float) -> Filed:
    """What asking for a precision gives on these rows."""
    answers = model.classify_many([text for text, _ in rows], precision=precision)["category"]
    pairs = zip(answers.to_pylist(), rows, strict=True)
    right = [answer == path for answer, (_, path) in pairs if answer]
    return Filed(len(right) / len(rows), sum(right) / max(1, len(right)))
