"""What is asked of a way of scoring, and what it gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

from hierdb.errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa

ALL_CANDIDATES = 1_000_000


class Prediction(NamedTuple):
    category: str
    """The path, with ` > ` between its levels."""
    confidence: float
    rank: int
    code: str | None = None


@dataclass(frozen=True)
class Request:
    k: int = 1
    min_confidence: float | None = None
    under: str | None = None
    """The exact path of a category."""

    def __post_init__(self) -> None:
        if not isinstance(self.k, int | Integral) or self.k < 1:
            raise UsageError(f"k (--top) must be a whole number, 1 or more, not {self.k!r}.")
        object.__setattr__(self, "k", min(int(self.k), ALL_CANDIDATES))
        least = self.min_confidence
        if least is not None and not (isinstance(least, Real) and 0 <= float(least) <= 1):
            raise UsageError(f"min_confidence must be between 0 and 1, not {least!r}.")


class Engine(ABC):
    """One method on one model, with its parameters settled. Safe to share between threads."""

    @abstractmethod
    def answer(self, texts: "pa.Array", request: Request) -> "pa.Table":
        """Rows of (id, rank, category, confidence), and code if the taxonomy has codes.

        id is the text's index. Every text has a row, and they come in order of id and rank.
        """

    def answer_one(self, text: str, request: Request) -> list[Prediction]:
        import pyarrow as pa

        rows = self.answer(pa.array([text], pa.string()), request).drop_columns("id")
        return predictions(rows.to_pylist())

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        """The rows of `sql/interface/explain.sql`."""
        raise UsageError("This method's score does not split into parts; explain another method.")


def predictions(rows: list[dict[str, Any]]) -> list[Prediction]:
    return [Prediction(**row) for row in rows if row["category"] is not None]
