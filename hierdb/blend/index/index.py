"""The blend's weights in memory: from texts' features to candidates and their signals."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from hierdb.blend.index.postings import Postings, Scratch
from hierdb.blend.index.query import Query, Weighing, weighed
from hierdb.blend.index.retrieval import search
from hierdb.blend.index.signals import Weights, other_signals, own_signals
from hierdb.blend.spec import ORIGINS, SIGNALS
from hierdb.blend.text.features import Found
from hierdb.jit import kernel

_WIDTH = len(SIGNALS)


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
    weighing: Weighing
    weights: Weights
    allowed: np.ndarray
    """For each category, whether it can be an answer."""
    _threads: threading.local = field(default_factory=threading.local)

    def search(self, found: Found, count: int) -> tuple[Query, np.ndarray]:
        """The texts' weighed features, and the best `count` categories of each."""
        query = weighed(found, self.weighing)
        return query, search(
            query, self.weighing, self.weights.own, self.allowed, count, self.scratch()
        )

    def signals(self, found: Found, count: int, evidence: Sequence[Evidence] = ()) -> Signalled:
        evidence = sorted(evidence, key=lambda each: ORIGINS.index(each.source))
        none = np.empty((len(found.words), 0), np.int32)
        suggested = np.concatenate([none, *(each.suggested for each in evidence)], axis=1)
        origins = _origins(*((each.source, each.suggested.shape[1]) for each in evidence))
        given = suggested, origins, self.allowed, self.scratch()
        signalled = Signalled(*_signalled(found, self.weighing, self.weights, count, *given))
        for each in evidence:
            each.write(signalled.candidates, signalled.signals)
        return signalled

    def narrowed(self, categories: np.ndarray, own: Postings) -> Index:
        """The same, with other weights and only these categories as answers."""
        allowed = np.zeros_like(self.allowed)
        allowed[categories] = self.allowed[categories]
        weighing = self.weighing._replace(budget=np.inf)
        return replace(self.with_weights(own), weighing=weighing, allowed=allowed)

    def with_weights(self, own: Postings) -> Index:
        return replace(self, weights=self.weights._replace(own=own))

    def scratch(self) -> Scratch:
        if not hasattr(self._threads, "scratch"):
            self._threads.scratch = Scratch.sized(len(self.allowed))
        return self._threads.scratch


@cache
def _origins(*widths: tuple[str, int]) -> np.ndarray:
    """For each column of the sources' suggestions, side by side."""
    return np.array([ORIGINS.index(name) for name, width in widths for _ in range(width)], np.uint8)


@kernel
def _signalled(
    found: Found,
    weighing: Weighing,
    weights: Weights,
    count: int,
    suggested: np.ndarray,
    suggesters: np.ndarray,
    allowed: np.ndarray,
    scratch: Scratch,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All steps in one kernel: for one text, calling them costs more than they do."""
    query = weighed(found, weighing)
    searched = search(query, weighing, weights.own, allowed, count, scratch)
    shape = len(searched), count + len(suggesters)
    candidates, origins = np.full(shape, -1, np.int32), np.zeros(shape, np.uint8)
    for text in range(len(searched)):
        size = 0
        while size < count and searched[text, size] >= 0:
            candidates[text, size] = searched[text, size]
            size += 1
        for i in range(len(suggesters)):
            is_new = suggested[text, i] >= 0 and allowed[suggested[text, i]]
            for c in range(size):
                is_new &= candidates[text, c] != suggested[text, i]
            if is_new:
                candidates[text, size], origins[text, size] = suggested[text, i], suggesters[i]
                size += 1
    signals = np.zeros((*shape, _WIDTH))
    own_signals(query, candidates, weights.own, scratch, signals)
    other_signals(query, candidates, weights, scratch, signals)
    return candidates, signals, origins
