"""What a model's calibration sample lets it promise."""

import logging
import math
from typing import NamedTuple

from hierdb.errors import UsageError
from hierdb.score.engine import Request
from hierdb.store import scripts
from hierdb.store.reading import Snapshot
from hierdb.store.settings import is_older_format

log = logging.getLogger(__name__)

STANDARD_ERRORS = 2.5
"""By about so many must a sample's precision lead the wanted one, to pass."""


class Step(NamedTuple):
    least_confidence: float
    rows: int
    correct: int
    assured: float


class Promise:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._checked: object = None
        self.rows, self._steps = 0, []
        self.mean_confidence = float(snapshot.settings.get("mean_confidence", 0))
        """Of the sample's answers, or else of the held-out examples'."""
        if not is_older_format(snapshot.settings):
            with snapshot.cursor() as cursor:
                query = "SELECT rows, mean_confidence FROM _hierdb.calibration WHERE semantic = ?"
                if sizes := cursor.execute(query, [snapshot.is_semantic]).fetchone():
                    self.rows, self.mean_confidence = sizes
                found = scripts.run(cursor, "calibrate/steps", semantic=snapshot.is_semantic)
                self._steps = [Step(*row) for row in found.fetchall()]

    def check(self, request: Request, *, as_calibrated: bool) -> None:
        """Refuse a precision that cannot be promised, and warn of one that files nothing."""
        asked = request.precision, request.min_confidence, request.under, as_calibrated
        if request.precision is None or asked == self._checked:
            return
        if is_older_format(self._snapshot.settings):
            raise UsageError(
                "A precision needs a calibration sample, which a model of format 1 cannot hold. "
                f"Run: hierdb refit {self._snapshot.file}"
            )
        with self._snapshot.cursor() as cursor:
            query = "SELECT _hierdb.check_precision(?::DOUBLE, ?::DOUBLE, ?::VARCHAR, ?)"
            scripts.scalar(cursor, query, *asked)
        if not self.step(request.precision):
            log.warning(
                "%s Every row is left for review. `hierdb suggest` picks rows to teach with `add` "
                "or, with --random, to measure with `calibrate`.",
                self.shortfall(request.precision),
            )
        self._checked = asked

    def step(self, precision: float) -> Step | None:
        """The threshold from which rows are filed, if any."""
        return next((step for step in reversed(self._steps) if step.assured >= precision), None)

    def share_filed(self, precision: float) -> float:
        return step.rows / self.rows if (step := self.step(precision)) else 0.0

    def shortfall(self, precision: float) -> str:
        """Why nothing is filed: too small a sample, or too weak a model."""
        start = f"The calibration sample (rows: {self.rows:,}) does not show a precision of"
        if needed := self.rows_needed(precision):
            return f"{start} {precision:g}; about {needed:,} rows might."
        return f"{start} {precision:g}: even the surest are wrong too often."

    def rows_needed(self, precision: float) -> int | None:
        """A guess at the size of a sample that would show the precision, if any might."""
        if len(self._steps) < 10:  # too few to tell
            return _rounded_up(max(2 * self.rows, 10 / (1 - precision)))
        spread = STANDARD_ERRORS**2 * precision * (1 - precision)
        times = [
            spread / (step.correct / step.rows - precision) ** 2 / step.rows
            for step in self._steps
            if step.correct > precision * step.rows >= min(20, self.rows / 10)
        ]
        return _rounded_up(self.rows * max(1.5, min(times))) if times else None


def _rounded_up(rows: float) -> int:
    unit = 10 ** max(1, int(math.log10(rows)) - 1)
    return unit * math.ceil(rows / unit - 1e-9)
