"""The blend's weights in memory: from texts' features to candidates and their signals."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hierdb.blend.index.postings import Postings, Query, Scratch, weighed
from hierdb.blend.index.retrieval import Search, search
from hierdb.blend.index.signals import Weights, gather
from hierdb.blend.spec import COLUMN
from hierdb.blend.text.features import Found


class External(NamedTuple):
    """A signal that the index cannot compute, for some texts."""

    suggested: np.ndarray
    """Categories to add to each text's candidates, or -1."""
    values: Callable[[slice, np.ndarray], np.ndarray]
    """The signal of a slice of the texts, for each of their candidates."""


@dataclass(frozen=True)
class Index:
    emphasis: np.ndarray
    idfs: np.ndarray
    padding: float
    weights: Weights
    how: Search
    _threads: threading.local = field(default_factory=threading.local)

    @property
    def allowed(self) -> np.ndarray:
        return self.how.allowed

    def search(self, found: Found, count: int) -> tuple[Query, np.ndarray]:
        """The texts' weighed features, and the best `count` categories of each."""
        query = weighed(found, self.emphasis, self.idfs, self.padding)
        return query, search(query, self.weights.own, self.how, count, self.scratch())

    def signals(
        self, found: Found, count: int, external: Mapping[str, External], part: slice
    ) -> tuple[np.ndarray, np.ndarray]:
        """The candidates and signals of texts that are `part` of those that `external` is for."""
        query, candidates = self.search(found, count)
        for signal in external.values():
            candidates = self._widened(candidates, signal.suggested[part])
        values = gather(query, candidates, self.weights, self.scratch())
        for name, signal in external.items():
            values[:, :, COLUMN[name]] = signal.values(part, candidates)
        return candidates, values

    def narrowed(self, categories: np.ndarray, own: Postings) -> "Index":
        """The same, with other weights and only these categories as answers."""
        allowed = np.zeros_like(self.allowed)
        allowed[categories] = self.allowed[categories]
        return replace(self.with_weights(own), how=Search(self.how.peaks, np.inf, allowed))

    def with_weights(self, own: Postings) -> "Index":
        return replace(self, weights=self.weights._replace(own=own))

    def scratch(self) -> Scratch:
        if not hasattr(self._threads, "scratch"):
            self._threads.scratch = Scratch.sized(len(self.allowed))
        return self._threads.scratch

    def _widened(self, candidates: np.ndarray, suggested: np.ndarray) -> np.ndarray:
        repeated = (suggested[:, :, None] == candidates[:, None, :]).any(axis=2)
        new = np.where(repeated | ~self.allowed[suggested], -1, suggested)
        both = np.concatenate([candidates, new], axis=1, dtype=np.int32)
        return np.take_along_axis(both, np.argsort(both < 0, axis=1, kind="stable"), axis=1)
