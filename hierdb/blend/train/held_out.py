"""The texts that the reranker learns from, each as a model that never saw it would see it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hierdb.blend.index.reranker import Reranker, confidences
from hierdb.blend.spec import ORIGINS, SIGNALS
from hierdb.parallel import chunks


class HeldOut(NamedTuple):
    candidates: np.ndarray
    """Texts by candidates, with -1 where there are fewer."""
    signals: np.ndarray
    origins: np.ndarray
    truths: np.ndarray
    splits: np.ndarray
    """Equal for the rows of one text."""
    offsets: np.ndarray
    """What each candidate's score owes to how the examples were picked; see `selection`."""

    @classmethod
    def joined(cls, parts: list[HeldOut]) -> HeldOut:
        """Empties the list, so that the signals are not in memory twice."""
        ids = np.empty((0, 1), np.int32)
        none = cls(
            ids, np.empty((0, 1, len(SIGNALS))), ids, ids[:, 0], np.empty(0), np.empty((0, 1))
        )
        whole = cls(*map(np.concatenate, zip(*parts, strict=True))) if parts else none
        parts.clear()
        return whole

    @property
    def right(self) -> np.ndarray:
        return self.candidates == self.truths[:, None]

    def taken(self, rows: ArrayLike) -> HeldOut:
        return HeldOut(*(each[np.asarray(rows)] for each in self))

    def without(self, *sources: str) -> HeldOut:
        """As a model would see the texts that lacks these sources of candidates and signals."""
        gone = (self.candidates < 0) | np.isin(self.origins, [*map(ORIGINS.index, sources)])
        texts = np.flatnonzero(~gone.all(axis=1))
        width = (~gone).sum(axis=1).max(initial=1)
        places = texts[:, None], np.argsort(gone[texts], axis=1, kind="stable")[:, :width]
        signals = self.signals[places]
        signals[gone[places]] = 0
        signals[:, :, [signal.source in sources for signal in SIGNALS]] = 0
        candidates = np.where(gone, -1, self.candidates)[places]
        by_text = self.truths[texts], self.splits[texts]
        return HeldOut(candidates, signals, self.origins[places], *by_text, self.offsets[places])

    def scores(self, reranker: Reranker) -> np.ndarray:
        """With the offsets, and very low where there is no candidate."""
        parts = chunks(len(self.truths)) or [slice(0)]
        shares = np.concatenate(
            [
                confidences(self.signals[p].astype(float), self.candidates[p], reranker)
                for p in parts
            ]
        )
        odds = shares.clip(1e-30) / (1 - shares.sum(axis=1, keepdims=True)).clip(1e-12)
        return np.log(odds) + self.offsets


def surprise(scores: np.ndarray, right: np.ndarray) -> float:
    """The log loss of the softmax over each text's candidates and "none of them"."""
    return log_totals(scores).sum() - scores[right].sum()


def log_totals(scores: np.ndarray) -> np.ndarray:
    shift = scores.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(np.maximum(scores - shift, -60))  # tinier floats are slow
    return shift + np.log(np.exp(-shift) + odds.sum(axis=1, keepdims=True))
