"""The calibration sample's curve, as `_hierdb.calibrated` applies it."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.answers import first_place
from hierdb.jit import kernel
from hierdb.store.connection import Connection

MARGIN = 1e-9
"""How far from 0 and 1 a confidence is kept, for its logarithms."""


class Curve(NamedTuple):
    intercept: float
    on_low: float
    on_high: float


def load_curve(connection: Connection, semantic: bool) -> Curve | None:
    query = "SELECT intercept, on_low, on_high FROM _hierdb.calibration WHERE semantic = ?"
    row = connection.execute(query, [semantic]).fetchone()
    return Curve(*row) if row else None


@kernel
def calibrated(candidates: np.ndarray, confidences: np.ndarray, curve: Curve) -> np.ndarray:
    intercept, on_low, on_high = curve
    result, left = np.zeros(confidences.shape), np.empty(candidates.shape[1])
    for text in range(len(result)):
        best = first_place(candidates, confidences, text, left)
        if left[best] < 0:
            continue
        c = min(max(confidences[text, best], MARGIN), 1 - MARGIN)
        g = 1 / (1 + np.exp(on_high * np.log(1 - c) - on_low * np.log(c) - intercept))
        for i in range(len(left)):
            result[text, i] = confidences[text, i] * min(g / c, (1 - g) / (1 - c))
        result[text, best] = g
    return result
