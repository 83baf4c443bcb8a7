"""The texts that the reranker learns from, each as a model that never saw it would see it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hierdb.blend.index.reranker import ABSENT, Reranker, confidences, reranked
from hierdb.blend.spec import ORIGINS, SIGNALS
from hierdb.parallel import chunks


class HeldOut(NamedTuple):
    candidates: np.ndarray
    """Texts by candidates, with -1 where there are fewer."""
    signals: np.ndarray
    origins: np.ndarray
    right: np.ndarray
    """Which candidates are right."""
    truths: np.ndarray
    """Each text's category, or one of them."""
    splits: np.ndarray
    """Equal for the rows of one text."""
    offsets: np.ndarray
    """What each candidate's score owes to how the examples were picked; see `selection`."""
    multi_label: bool = False

    @classmethod
    def joined(cls, parts: list[HeldOut], *, multi_label: bool) -> HeldOut:
        """Empties the list, so that the signals are not in memory twice."""
        ids, signals = np.empty((0, 1), np.int32), np.empty((0, 1, len(SIGNALS)))
        none = ids, signals, ids, ids > 0, ids[:, 0], np.empty(0), np.empty((0, 1))
        arrays = zip(*(part[:-1] for part in parts), strict=True)
        whole = cls._make([*(map(np.concatenate, arrays) if parts else none), multi_label])
        parts.clear()
        return whole

    @property
    def rivals(self) -> int:
        """How many candidates in a row compete."""
        return 1 if self.multi_label else self.candidates.shape[1]

    def taken(self, rows: ArrayLike) -> HeldOut:
        *arrays, multi_label = self
        return HeldOut._make(
            [*(np.asarray(each)[np.asarray(rows)] for each in arrays), multi_label]
        )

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
        by_candidate = candidates, signals, self.origins[places], (self.right & ~gone)[places]
        by_text = self.truths[texts], self.splits[texts]
        return HeldOut(*by_candidate, *by_text, self.offsets[places], self.multi_label)

    def scores(self, reranker: Reranker) -> np.ndarray:
        """As a model gives them, without the offsets. Very low where there is no candidate."""
        parts = chunks(len(self.truths)) or [slice(0)]
        scores = (
            reranked(self.signals[p].astype(float), self.candidates[p], reranker) for p in parts
        )
        return np.concatenate(list(scores)).clip(ABSENT)

    def confidences(self, reranker: Reranker) -> np.ndarray:
        return confidences(self.scores(reranker), self.candidates, self.multi_label)

    def surprise(self, scores: np.ndarray) -> float:
        """The log loss of the softmax over each list of rivals and "none of them"."""
        return log_totals(scores.reshape(-1, self.rivals)).sum() - scores[self.right].sum()


def log_totals(scores: np.ndarray) -> np.ndarray:
    shift = scores.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(np.maximum(scores - shift, -60))  # tinier floats are slow
    return shift + np.log(np.exp(-shift) + odds.sum(axis=1, keepdims=True))
