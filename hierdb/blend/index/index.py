"""The blend's weights in memory: from texts' features to candidates and their signals."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hierdb.blend.index.postings import Postings, Query, Scratch, weighed
from hierdb.blend.index.retrieval import Search, search
from hierdb.blend.index.signals import Weights, gather
from hierdb.blend.spec import ORIGINS
from hierdb.blend.text.features import Found
from hierdb.jit import kernel


class Evidence(NamedTuple):
    """What a source beside the index has to say on some texts."""

    source: str
    suggested: np.ndarray
    """Categories to add to each text's candidates, or -1."""
    write: Callable[[np.ndarray, np.ndarray], None]
    """Given the candidates and their signals, it fills in its own."""


class Signalled(NamedTuple):
    candidates: np.ndarray
    """Texts by candidates, with -1 where there are fewer."""
    signals: np.ndarray
    origins: np.ndarray
    """What first named each candidate, by its place in `spec.ORIGINS`."""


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

    def signals(self, found: Found, count: int, evidence: Sequence[Evidence] = ()) -> Signalled:
        query, candidates = self.search(found, count)
        origins = np.zeros(candidates.shape, np.uint8)
        for each in sorted(evidence, key=lambda each: ORIGINS.index(each.source)):
            origin = ORIGINS.index(each.source)
            candidates, origins = _widened(
                candidates, origins, each.suggested, origin, self.allowed
            )
        values = gather(query, candidates, self.weights, self.scratch())
        for each in evidence:
            each.write(candidates, values)
        return Signalled(candidates, values, origins)

    def narrowed(self, categories: np.ndarray, own: Postings) -> Index:
        """The same, with other weights and only these categories as answers."""
        allowed = np.zeros_like(self.allowed)
        allowed[categories] = self.allowed[categories]
        return replace(self.with_weights(own), how=Search(self.how.peaks, np.inf, allowed))

    def with_weights(self, own: Postings) -> Index:
        return replace(self, weights=self.weights._replace(own=own))

    def scratch(self) -> Scratch:
        if not hasattr(self._threads, "scratch"):
            self._threads.scratch = Scratch.sized(len(self.allowed))
        return self._threads.scratch


@kernel
def _widened(
    candidates: np.ndarray,
    origins: np.ndarray,
    suggested: np.ndarray,
    origin: int,
    allowed: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    shape = len(candidates), candidates.shape[1] + suggested.shape[1]
    both, sources = np.full(shape, -1, np.int32), np.zeros(shape, np.uint8)
    for text in range(len(both)):
        count = 0
        while count < candidates.shape[1] and candidates[text, count] >= 0:
            both[text, count], sources[text, count] = candidates[text, count], origins[text, count]
            count += 1
        for i in range(suggested.shape[1]):
            is_new = suggested[text, i] >= 0 and allowed[suggested[text, i]]
            for c in range(count):
                is_new &= both[text, c] != suggested[text, i]
            if is_new:
                both[text, count], sources[text, count] = suggested[text, i], origin
                count += 1
    return both, sources
