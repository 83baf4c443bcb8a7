"""The stored reranker, as `sql/blend/reranker.sql` applies it."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.spec import COLUMN, SIGNALS
from hierdb.jit import row_adder, summing
from hierdb.store.connection import Connection
from hierdb.store.soundness import Fault

UNITS = 32
ABSENT = -69.0
"""The score where there is no candidate."""
_add = row_adder(UNITS)


class Reranker(NamedTuple):
    bias: np.ndarray
    on_own: np.ndarray
    """Signals by units, like `on_best`."""
    on_best: np.ndarray
    output: np.ndarray


def load_reranker(connection: Connection, semantic: bool) -> Reranker:
    query = "FROM _hierdb.reranker_units(?, ?) SELECT bias, on_own, on_best, output ORDER BY unit"
    units = connection.execute(query, [semantic, [*COLUMN]]).fetchall()
    if len(units) != UNITS or any(len(unit[1]) != len(SIGNALS) for unit in units):
        raise Fault("its reranker has the wrong shape")
    return Reranker(*(np.ascontiguousarray(np.array(each).T) for each in zip(*units, strict=True)))


@summing
def reranked(signals: np.ndarray, candidates: np.ndarray, reranker: Reranker) -> np.ndarray:
    """The candidates' scores."""
    bias, on_own, on_best, output = reranker
    texts, count, width = signals.shape
    scores = np.full((texts, count), ABSENT)
    best, least, units = np.zeros(width), np.zeros(width), np.zeros((count + 1, UNITS))
    for text in range(texts):
        present = 0
        while present < count and candidates[text, present] >= 0:
            for i in range(width):
                signal = signals[text, present, i]
                best[i] = max(best[i], signal) if present else signal
                least[i] = min(least[i], signal) if present else signal
            present += 1
        for unit in range(UNITS):
            units[count, unit] = bias[unit]
        for i in range(width):
            _add(units, count, best[i], on_best, i)
        for c in range(present):
            for unit in range(UNITS):
                units[c, unit] = units[count, unit]
        # Candidates change fastest, so that no sum waits for the one before it. Zeros are skipped.
        for i in range(width):
            for c in range(present if best[i] or least[i] else 0):
                _add(units, c, signals[text, c, i], on_own, i)
        for c in range(present):
            score = 0.0
            for unit in range(UNITS):
                score += output[unit] * max(0.0, units[c, unit])
            scores[text, c] = score
    return scores


@summing
def confidences(scores: np.ndarray, candidates: np.ndarray, multi_label: bool) -> np.ndarray:
    """A softmax over each candidate, its rivals if it has any, and "none of them"."""
    result, rivals = np.zeros(scores.shape), 1 if multi_label else scores.shape[1]
    for text in range(len(scores)):
        for first in range(0, scores.shape[1], rivals):
            shift = 0.0
            for c in range(first, first + rivals):
                shift = max(shift, scores[text, c])
            total = np.exp(-shift)
            for c in range(first, first + rivals):
                if candidates[text, c] >= 0:
                    result[text, c] = np.exp(scores[text, c] - shift)
                    total += result[text, c]
            for c in range(first, first + rivals):
                result[text, c] /= total
    return result
