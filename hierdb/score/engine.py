"""What is asked of a way of scoring, and what it gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from hierdb.errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa

ALL_CANDIDATES = 1_000_000
STATUSES = FILED, BROADER, REVIEW, NO_EVIDENCE = "filed", "broader", "review", "no_evidence"
STATUS_COLUMNS = "status", "best_guess", "guess_confidence"


class _Answer(NamedTuple):
    category: str | None
    """The path, with ` > ` between its levels. Only a row that a precision leaves has none."""
    confidence: float | None
    rank: int
    code: str | None = None


class Prediction(_Answer):
    """A tuple of four. With `min_confidence` or `precision`, it has these three beside them."""

    status: str | None = None
    best_guess: str | None = None
    guess_confidence: float | None = None

    @classmethod
    def of(cls, row: dict[str, Any]) -> Self:
        prediction = cls(row["category"], row["confidence"], row["rank"], row.get("code"))
        vars(prediction).update({name: row[name] for name in STATUS_COLUMNS if name in row})
        return prediction

    def as_row(self) -> dict[str, Any]:
        return self._asdict() | vars(self)

    def __repr__(self) -> str:
        return f"Prediction({', '.join(f'{k}={v!r}' for k, v in self.as_row().items())})"


@dataclass(frozen=True)
class Request:
    k: int = 1
    min_confidence: float | None = None
    under: str | None = None
    """The exact path of a category."""
    precision: float | None = None

    @property
    def has_status(self) -> bool:
        return self.min_confidence is not None or self.precision is not None

    def __post_init__(self) -> None:
        if not isinstance(self.k, int | Integral) or self.k < 1:
            raise UsageError(f"k (--top) must be a whole number, 1 or more, not {self.k!r}.")
        object.__setattr__(self, "k", min(int(self.k), ALL_CANDIDATES))
        least = self.min_confidence
        if least is not None and not (isinstance(least, Real) and 0 <= float(least) <= 1):
            raise UsageError(f"min_confidence must be between 0 and 1, not {least!r}.")
        if not isinstance(self.precision, Real | None):
            raise UsageError(f"precision must be a number, such as 0.95, not {self.precision!r}.")


class Engine(ABC):
    """One method on one model, with its parameters settled. Safe to share between threads."""

    @abstractmethod
    def answer(self, texts: pa.Array, request: Request) -> pa.Table:
        """The rows of `classify_table`.

        id is the text's index. Every text has a row, and they come in order of id and rank.
        """

    def answer_one(self, text: str, request: Request) -> list[Prediction]:
        """Those rows for one text. One with neither a category nor a status may be left out."""
        import pyarrow as pa

        rows = self.answer(pa.array([text], pa.string()), request)
        return [Prediction.of(row) for row in rows.to_pylist()]

    def is_quick(self, text: str) -> bool:
        """Whether `answer_one`, with no branch or precision, is done within about a millisecond."""
        return False

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        """The rows of `sql/interface/explain.sql`."""
        raise UsageError("This method's score does not split into parts; explain another method.")
