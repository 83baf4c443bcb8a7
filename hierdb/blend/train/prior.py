"""The score before anything is learned, which is all that a model with few examples has.

    score = bias + per_log_answers * ln(answers) + own . signals + gap . (signals - their maxima)

`benchmarks/prior.py` fits these numbers, and writes them to `prior.toml`.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from hierdb.blend.spec import COLUMN


@cache
def fitted() -> dict[str, Any]:
    return tomllib.loads(files("hierdb.blend").joinpath("prior.toml").read_text("utf-8"))


def prior(answers: int, sources: Sequence[str], narrowness: float) -> np.ndarray:
    """The weights on the signals, then on their maxima, and last the bias.

    `sources` are those of pretrained meaning that the model has: vectors, an embedding, or both.
    Where only a corner of the taxonomy has examples, that corner covers every long text best. So
    a prior that was fitted on such models takes over, as far as the examples are narrow.
    A multi-label model has the source "mentions" too, and one prior for all examples.
    """
    if "mentions" in sources:
        return _weights(table_name(sources, narrow=False), answers)
    usual, narrow = (_weights(table_name(sources, narrow=on), answers) for on in (False, True))
    return (1 - narrowness) * usual + narrowness * narrow


def table_name(sources: Sequence[str], *, narrow: bool) -> str:
    return "_".join(["words", *sources, *["narrow"] * narrow])


def _weights(table: str, answers: int) -> np.ndarray:
    numbers = fitted()[table]
    own, gap = (np.array([numbers[part].get(n, 0.0) for n in COLUMN]) for part in ("own", "gap"))
    bias = numbers["bias"] + numbers["per_log_answers"] * np.log(max(1, answers))
    return np.concatenate([own + gap, -gap, [bias]])
