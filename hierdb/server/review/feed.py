"""The feed under review: its rows, which of them are identical, and a random order of them."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from hierdb import limits, progress
from hierdb.api.choosing import fingerprints
from hierdb.api.model import Model
from hierdb.errors import InputError
from hierdb.read.layout import Layout, Source
from hierdb.read.sources import source_name
from hierdb.read.texts import has_text, read_texts

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Feed:
    def __init__(self, source: Source, layout: Layout, model: Model) -> None:
        self.name = source_name(source)
        self.rows, self.texts = _read(source, layout)
        with progress.task("Finding identical rows"):
            self.marks = fingerprints(model, self.texts)
        self._distinct, self.groups, self.sizes = np.unique(
            self.marks, return_inverse=True, return_counts=True
        )
        shuffled = _shuffled(self.marks, self.groups, self.sizes)
        self.order = shuffled[has_text(self.texts)[shuffled]]
        """The rows that have a text. It stays the same if the feed is sorted or read again."""
        if not len(self.order):
            raise InputError(f"{self.name} has no row with a text.")
        self.firsts = np.sort(np.unique(self.groups[self.order], return_index=True)[1])
        """The places in that order at which a text comes for the first time."""

    def text(self, row: int) -> str:
        return self.texts[row].as_py()

    def row_of(self, mark: int) -> int | None:
        rows = np.flatnonzero(self.marks == np.uint64(mark))
        return int(rows[0]) if len(rows) else None

    def groups_among(self, marks: Collection[int]) -> np.ndarray:
        """For each group of identical rows, whether its fingerprint is one of these."""
        wanted = np.fromiter(marks, np.uint64, len(marks))
        places = np.searchsorted(self._distinct, wanted).clip(max=len(self._distinct) - 1)
        found = np.zeros(len(self._distinct), bool)
        found[places[self._distinct[places] == wanted]] = True
        return found


def _read(source: Source, layout: Layout) -> tuple[pa.Table, pa.Array]:
    batches, texts, rows = [], [], 0
    with progress.task("Reading rows") as advance:
        for batch, their_texts in read_texts(source, layout):
            if (rows := rows + len(batch)) > limits.MAX_REVIEW_ROWS:
                raise InputError(
                    f"{source_name(source)} has over {limits.MAX_REVIEW_ROWS:,} rows. Review a "
                    "random part of it, and file the whole with: hierdb classify --precision P"
                )
            batches.append(batch)
            texts.append(their_texts.cast(pa.large_string()))
            advance(len(batch))
    return pa.Table.from_batches(batches), pa.concat_arrays(texts)


def _shuffled(marks: np.ndarray, groups: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each row draws a lot from its text, and from how many rows with that text came before."""
    by_group = np.argsort(groups, kind="stable")
    repeats = np.arange(len(groups)) - np.repeat(sizes.cumsum() - sizes, sizes)
    lots = marks[by_group] + repeats.astype(np.uint64) * _ODD
    for _ in range(2):
        lots = (lots ^ (lots >> np.uint64(31))) * _ODD
    return by_group[np.argsort(lots)]
