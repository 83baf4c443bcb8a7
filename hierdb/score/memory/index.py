"""The blend's tables in memory: from texts to candidates and their signals."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from hierdb.score.memory import signals
from hierdb.score.memory.alphabet import Alphabet, Cursors
from hierdb.score.memory.features import (
    Found,
    Vocabulary,
    feature_table,
    find_features,
    load_vocabulary,
)
from hierdb.score.memory.postings import Postings, Scratch, inverse_norms, postings_of, search
from hierdb.score.memory.strings import Strings
from hierdb.store import scripts

Result = TypeVar("Result")

CHUNK = 256
"""Texts that go through the kernels together: few enough for their weights to stay cached."""


class Reader:
    """Turns texts into the ids of a table of features."""

    def __init__(self, cursors: Cursors, features: str, like: "Reader | None" = None) -> None:
        """`like` is a reader of the same model, whose alphabet and words need no loading."""
        self.alphabet: Alphabet = like.alphabet if like else Alphabet(cursors)
        with cursors() as cursor:
            self._vocabulary: Vocabulary = like._vocabulary if like else load_vocabulary(cursor)
            rows = cursor.table(features).select("feature_id, kind, feature").to_arrow_table()
        self._features = feature_table(rows)
        self.size = int(rows["feature_id"].to_numpy().max(initial=-1)) + 1

    def find(self, texts: Strings) -> Found:
        """The texts must have been through `alphabet.ready`."""
        return find_features(texts, self.alphabet.entries, self._vocabulary, self._features)


class Outside(NamedTuple):
    """A signal that the index cannot compute, for some texts."""

    suggested: np.ndarray
    """Categories to add to each text's candidates, or -1."""
    values: Callable[[slice, np.ndarray], np.ndarray]
    """The signal of a slice of the texts, for each of their candidates."""


class Index:
    def __init__(self, cursors: Cursors, reader: Reader, prefix: str) -> None:
        """Load the tables whose names are `prefix` + features, weights and so on."""
        self.reader, self._cursors, self._prefix = reader, cursors, prefix
        self._threads = threading.local()
        self._complete: Postings | None = None
        with cursors() as cursor:
            self.categories = scripts.scalar(
                cursor, "SELECT max(category_id) + 1 FROM _hierdb.categories"
            )
            features = cursor.table(f"{prefix}features").select("feature_id, idf").fetchnumpy()
            branches = cursor.table(f"{prefix}branch_weights").to_arrow_table()
            answerable = cursor.table(f"{prefix}categories").to_arrow_table()
            self._padding = scripts.scalar(cursor, "SELECT _hierdb.padding(?)", answerable.num_rows)
        self.idfs = np.zeros(reader.size, np.float32)
        self.idfs[features["feature_id"]] = features["idf"]
        self.answerable = np.zeros(self.categories, np.bool_)
        self.answerable[answerable["category_id"].to_numpy()] = True
        self.weights = signals.Weights(
            self._own_weights("shortlisted"),
            postings_of(branches, reader.size, tuple(signals.BRANCH_COLUMNS)),
            self._by_category(answerable, "relatives"),
            self._by_category(answerable, "traits"),
        )

    def candidates(
        self, texts: Strings, count: int, branch: np.ndarray | None = None
    ) -> tuple[Found, np.ndarray, np.ndarray]:
        """The texts' features, their inverse norms, and the best `count` categories of each."""
        found = self.reader.find(texts)
        scales = inverse_norms(found, self.idfs, self._padding)
        own, allowed = self._weights(branch).own, self.answerable if branch is None else branch
        return found, scales, search(found, scales, own, allowed, count, self.scratch())

    def signals(
        self,
        texts: Strings,
        part: slice,
        count: int,
        outside: Sequence[Outside | None],
        branch: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The candidates of a slice of the texts, and their signals. An absent signal is 0."""
        found, scales, candidates = self.candidates(texts.sliced(part), count, branch)
        for signal in filter(None, outside):
            candidates = self._widened(candidates, signal.suggested[part])
        width = len(signals.NAMES) + len(outside)
        values = signals.gather(
            found, scales, candidates, self._weights(branch), self.scratch(), width
        )
        for column, source in enumerate(outside, len(signals.NAMES)):
            if source:
                values[:, :, column] = source.values(part, candidates)
        return candidates, values

    def scratch(self) -> Scratch:
        if not hasattr(self._threads, "scratch"):
            self._threads.scratch = Scratch.sized(self.categories)
        return self._threads.scratch

    def _widened(self, candidates: np.ndarray, suggested: np.ndarray) -> np.ndarray:
        repeated = (suggested[:, :, None] == candidates[:, None, :]).any(axis=2)
        new = np.where(repeated | ~self.answerable[suggested], -1, suggested)
        both = np.concatenate([candidates, new], axis=1, dtype=np.int32)
        return np.take_along_axis(both, np.argsort(both < 0, axis=1, kind="stable"), axis=1)

    def _weights(self, branch: np.ndarray | None) -> "signals.Weights":
        if branch is None:
            return self.weights
        self._complete = self._complete or self._own_weights("true")
        return self.weights._replace(own=self._complete)

    def _own_weights(self, condition: str) -> Postings:
        columns = ", ".join(signals.OWN_COLUMNS)
        with self._cursors() as cursor:
            rows = cursor.table(f"{self._prefix}weights").filter(condition)
            rows = rows.select(
                f"feature_id, category_id, search, search + learned AS trained, {columns}"
            )
            return postings_of(rows.to_arrow_table(), self.reader.size, tuple(signals.OWN_COLUMNS))

    def _by_category(self, rows: pa.Table, column: str) -> np.ndarray:
        values = rows[column].combine_chunks().flatten().to_numpy().reshape(rows.num_rows, -1)
        spread = np.zeros((self.categories, values.shape[1]), values.dtype)
        spread[rows["category_id"].to_numpy()] = values
        return spread


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(
    work: Callable[[slice], Result], parts: Sequence[slice], threads: int
) -> Iterable[Result]:
    """The kernels release the GIL, so threads use every core."""
    if threads == 1 or len(parts) < 2:
        return list(map(work, parts))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))
