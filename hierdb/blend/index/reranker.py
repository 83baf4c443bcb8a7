"""The stored reranker, as `sql/blend/reranker.sql` applies it."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.spec import SIGNALS
from hierdb.jit import row_adder, summing
from hierdb.store.connection import Connection
from hierdb.store.soundness import Fault

UNITS = 32
_add = row_adder(UNITS)


class Reranker(NamedTuple):
    bias: np.ndarray
    on_own: np.ndarray
    """Signals by units, like `on_best`."""
    on_best: np.ndarray
    output: np.ndarray


def load_reranker(connection: Connection, semantic: bool) -> Reranker:
    query = "FROM _hierdb.reranker_units(?) SELECT bias, on_own, on_best, output ORDER BY unit"
    units = connection.execute(query, [semantic]).fetchall()
    if len(units) != UNITS or any(len(unit[1]) != len(SIGNALS) for unit in units):
        raise Fault("its reranker has the wrong shape")
    return Reranker(*(np.ascontiguousarray(np.array(each).T) for each in zip(*units, strict=True)))


@summing
def confidences(signals: np.ndarray, candidates: np.ndarray, reranker: Reranker) -> np.ndarray:
    bias, on_own, on_best, output = reranker
    texts, count, width = signals.shape
    result = np.zeros((texts, count))
    best, units = np.zeros(width), np.zeros((count + 1, UNITS))
    for text in range(texts):
        present = 0
        while present < count and candidates[text, present] >= 0:
            for i in range(width):
                signal = signals[text, present, i]
                best[i] = max(best[i], signal) if present else signal
            present += 1
        for unit in range(UNITS):
            units[count, unit] = bias[unit]
        for i in range(width):
            _add(units, count, best[i], on_best, i)
        for c in range(present):
            for unit in range(UNITS):
                units[c, unit] = units[count, unit]
        # Candidates change fastest, so that no sum waits for the one before it.
        for i in range(width):
            for c in range(present):
                _add(units, c, signals[text, c, i], on_own, i)
        shift = 0.0
        for c in range(present):
            score = 0.0
            for unit in range(UNITS):
                score += output[unit] * max(0.0, units[c, unit])
            result[text, c], shift = score, max(shift, score)
        total = np.exp(-shift)
        for c in range(present):
            result[text, c] = np.exp(result[text, c] - shift)
            total += result[text, c]
        for c in range(present):
            result[text, c] /= total
    return result
