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


def prior(answers: int, semantic: bool) -> tuple[np.ndarray, float]:
    """The weights on the signals and then on their maxima, and the bias."""
    numbers = fitted()["semantic" if semantic else "plain"]
    own, gap = (
        np.array([numbers[part].get(name, 0.0) for name in COLUMN]) for part in ("own", "gap")
    )
    bias = numbers["bias"] + numbers["per_log_answers"] * np.log(max(1, answers))
    return np.concatenate([own + gap, -gap]), bias
