"""The geometry of the report's line charts. `report_chart.html` draws them as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

MOST_LEVEL_TICKS = 12


def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}"


class Point(NamedTuple):
    x: float
    y: float
    note: str = ""
    is_firm: bool = True
    """One that rests on few texts is drawn hollow, and the line passes it by."""


class Series(NamedTuple):
    name: str
    points: list[Point]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[float]
    spell: Callable[[float], str] = "{:.3g}".format

    @classmethod
    def shares(cls, title: str) -> Self:
        ticks = [fifths / 5 for fifths in range(6)]
        return cls(title, 0, 1, ticks, lambda share: percent(share).replace(".0%", "%"))

    @classmethod
    def levels(cls, levels: Sequence[int]) -> Self:
        first, deepest = min(levels), max(levels)
        ticks = range(first, deepest + 1, math.ceil(deepest / MOST_LEVEL_TICKS))
        return cls("Level", first - 0.3, deepest + 0.3, ticks)

    @classmethod
    def up_to(cls, title: str, highest: float) -> Self:
        """From 0 to at least 1, in at most five round steps."""
        highest = max(highest, 1)
        unit = 10 ** math.floor(math.log10(highest / 5))
        step = next(unit * times for times in (1, 2, 5, 10) if 5 * unit * times >= highest)
        ticks = [step * number for number in range(math.ceil(highest / step) + 1)]
        return cls(title, 0, ticks[-1], ticks)

    def place(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * (value - self.low) / (self.high - self.low), 1)


class Chart(NamedTuple):
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    has_diagonal: bool = False
