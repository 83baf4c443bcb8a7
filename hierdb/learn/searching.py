"""Search a method's parameters, one at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hierdb import progress
from hierdb.parameters import Parameter, Value

ROUNDS = 2
Setting = dict[str, Value]


@dataclass(frozen=True)
class Trial:
    parameters: Setting
    """The values that were being searched."""
    exact: float


def search(
    parameters: Sequence[Parameter], start: Setting, judge: Callable[[Setting], np.ndarray]
) -> tuple[Trial, list[Trial]]:
    """The best trial, and all of them from `start` on. `judge` says which rows are right."""
    judged: dict[tuple[Value, ...], np.ndarray] = {}

    def right(setting: Setting) -> np.ndarray:
        if (key := tuple(setting.values())) not in judged:
            judged[key] = judge(setting)
            advance(1)
        return judged[key]

    def trial(values: Sequence[Value]) -> Trial:
        return Trial(dict(zip(best, values, strict=True)), float(judged[tuple(values)].mean()))

    best = {parameter.name: start[parameter.name] for parameter in parameters}
    with progress.task("Trying values") as advance:
        right(best)
        for parameter in list(parameters) * ROUNDS:
            rivals = [best | {parameter.name: parameter.parse(value)} for value in parameter.trials]
            rival = max(rivals, key=lambda setting: right(setting).sum())
            if _beats(right(rival), right(best)):
                best = rival
    return trial(list(best.values())), [trial(values) for values in judged]


def _beats(rival: np.ndarray, holder: np.ndarray) -> bool:
    """Whether the lead is above its standard error. A smaller one is as likely to be luck."""
    wins, losses = int((rival & ~holder).sum()), int((holder & ~rival).sum())
    return wins - losses > math.sqrt(wins + losses)
