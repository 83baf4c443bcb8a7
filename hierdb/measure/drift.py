"""Notice a feed that is unlike the texts on which a model's confidences were fitted."""

import math
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from hierdb.measure.promise import Promise

CLEAR_GAP = 0.15
"""In mean confidence: three times a typical calibration error."""
SPREAD = 0.35
"""About the standard deviation of confidences, for what a small feed can show."""
FEWEST_TEXTS = 20


class Drift:
    """The mean confidence of one feed's best guesses."""

    def __init__(self, file: Path, promise: Promise) -> None:
        self._file, self._usual, self._has_sample = file, promise.mean_confidence, promise.rows > 0
        self._texts, self._sum = 0, 0.0

    def note(self, texts: pa.Array, answers: pa.Table) -> None:
        self._texts += pc.sum(pc.greater(pc.binary_length(texts), 0)).as_py() or 0
        best = answers["confidence"]
        if "guess_confidence" in answers.column_names:
            best = pc.coalesce(answers["guess_confidence"], best)
        self._sum += pc.sum(best.filter(pc.equal(answers["rank"], 1))).as_py() or 0

    @property
    def is_clear(self) -> bool:
        if self._texts < FEWEST_TEXTS:
            return False
        gap = self._usual - self._sum / self._texts
        return gap >= CLEAR_GAP + 2 * SPREAD / math.sqrt(self._texts)

    def __str__(self) -> str:
        known = "calibration sample" if self._has_sample else "examples"
        return (
            f"These texts are unlike the model's {known}: their mean confidence is "
            f"{self._sum / self._texts:.2f}, against {self._usual:.2f}. Its confidences may not "
            "hold for them. Label rows from `hierdb suggest --random`, and run: "
            f"hierdb calibrate {self._file} FILE{' --replace' if self._has_sample else ''}"
        )
