"""The stored network, as `sql/score/blend.sql` applies it."""

from typing import NamedTuple

import numba
import numpy as np

from hierdb.store.connection import Connection

UNITS = 32
"""Known when the kernel is compiled, so that all of them stay in the processor's registers."""


class Network(NamedTuple):
    bias: np.ndarray
    on_own: np.ndarray
    """Signals by units, like `on_best`."""
    on_best: np.ndarray
    output: np.ndarray


def load_network(connection: Connection, semantic: bool) -> Network:
    units = connection.execute(
        "SELECT bias, on_own, on_best, output FROM _hierdb.blend_network "
        "WHERE semantic = ? ORDER BY unit",
        [semantic],
    ).fetchall()
    return padded(Network(*(np.array(column).T for column in zip(*units, strict=True))))


def padded(network: Network) -> Network:
    """The same function with UNITS units."""
    idle = UNITS - len(network.bias)
    parts = (np.pad(part, [(0, 0)] * (part.ndim - 1) + [(0, idle)]) for part in network)
    return Network(*map(np.ascontiguousarray, parts))


@numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
def confidences(signals: np.ndarray, candidates: np.ndarray, network: Network) -> np.ndarray:
    bias, on_own, on_best, output = network
    texts, count, width = signals.shape
    result = np.zeros((texts, count))
    best, text_bias, units = np.empty(width), np.empty(UNITS), np.empty(UNITS)
    for text in range(texts):
        present = 0
        best[:] = -1e300
        while present < count and candidates[text, present] >= 0:
            for i in range(width):
                best[i] = max(best[i], signals[text, present, i])
            present += 1
        if not present:
            continue
        _affine(bias, best, on_best, text_bias)
        shift = 0.0
        for c in range(present):
            _affine(text_bias, signals[text, c], on_own, units)
            score = 0.0
            for unit in range(UNITS):
                score += output[unit] * max(0.0, units[unit])
            result[text, c], shift = score, max(shift, score)
        total = np.exp(-shift)
        for c in range(present):
            result[text, c] = np.exp(result[text, c] - shift)
            total += result[text, c]
        for c in range(present):
            result[text, c] /= total
    return result


@numba.njit(inline="always")
def _affine(bias: np.ndarray, inputs: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    for unit in range(UNITS):
        out[unit] = bias[unit]
    for i in range(len(inputs)):
        for unit in range(UNITS):
            out[unit] += inputs[i] * weights[i, unit]
