"""The calibration sample's curve, as `_hierdb.calibrated` applies it."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.answers import first_place
from hierdb.jit import inlined, kernel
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
def calibrated(
    candidates: np.ndarray, confidences: np.ndarray, curve: Curve, multi_label: bool
) -> np.ndarray:
    result, left = np.zeros(confidences.shape), np.empty(candidates.shape[1])
    for text in range(len(result)):
        best = first_place(candidates, confidences, text, left)
        if left[best] < 0:
            continue
        c, g = _bent(confidences[text, best], curve)
        for i in range(len(left)):
            if multi_label:
                result[text, i] = _bent(confidences[text, i], curve)[1] * (left[i] >= 0)
            else:
                result[text, i] = confidences[text, i] * min(g / c, (1 - g) / (1 - c))
        result[text, best] = g
    return result


@inlined
def _bent(confidence: float, curve: Curve) -> tuple[float, float]:
    """The confidence within the margins, and where the curve takes it."""
    intercept, on_low, on_high = curve
    c = min(max(confidence, MARGIN), 1 - MARGIN)
    return c, 1 / (1 + np.exp(on_high * np.log(1 - c) - on_low * np.log(c) - intercept))
