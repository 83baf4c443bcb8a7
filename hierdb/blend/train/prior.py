"""The score before anything is learned, which is all that a model with few examples has.

    score = bias + per_log_answers * ln(answers) + own . signals + gap . (signals - their maxima)

`benchmarks/prior.py` fits these numbers, and writes them to `prior.toml`.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from hierdb.blend.spec import COLUMN


@cache
def fitted() -> dict[str, Any]:
    return tomllib.loads(files("hierdb.blend").joinpath("prior.toml").read_text("utf-8"))


def prior(answers: int, semantic: bool, narrowness: float) -> np.ndarray:
    """The weights on the signals, then on their maxima, and last the bias.

    Where only a corner of the taxonomy has examples, that corner covers every long text best. So
    a prior that was fitted on such models takes over, as far as the examples are narrow.
    """
    if semantic:
        return _weights("semantic", answers)
    return (1 - narrowness) * _weights("plain", answers) + narrowness * _weights("narrow", answers)


def _weights(table: str, answers: int) -> np.ndarray:
    numbers = fitted()[table]
    own, gap = (np.array([numbers[part].get(n, 0.0) for n in COLUMN]) for part in ("own", "gap"))
    bias = numbers["bias"] + numbers["per_log_answers"] * np.log(max(1, answers))
    return np.concatenate([own + gap, -gap, [bias]])
