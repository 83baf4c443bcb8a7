"""What a method is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from hierdb.parameters import Parameter, Value, Values
from hierdb.score.engine import Engine
from hierdb.store.connection import Connection
from hierdb.store.macros import Scoring
from hierdb.store.reading import Snapshot

Step = Callable[[Connection, Values], None]


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    plainly: str = field(kw_only=True)
    """The summary for people who do not know the field."""
    macros: tuple[str, ...] = ()
    """The files of `sql/` that are stored in the model for it."""
    in_sql: bool = True
    """Whether those define the two macros from which the public ones are composed:

    _hierdb.NAME_scores(texts, under, ...)  -> text_id, category_id, confidence
    _hierdb.NAME_parts(texts, under, ...)   -> text_id, category_id, word, source, part

    `...` are the parameters that are not `fitted`, in order. A candidate's parts sum to its score.
    """
    has_batch_scores: bool = False
    """Whether `classify_table` calls _hierdb.NAME_batch_scores, for the same rows faster."""
    learns_label_sets: bool = False
    """Whether on a multi-label model each confidence stands alone, and so cannot be summed."""
    always: bool = False
    """Whether every model has it, asked for or not."""
    prepared_by: str = "hierdb refit {model} --method {method}"
    inputs: tuple[str, ...] = ()
    """Its tables in `_hierdb` that a user loaded, which `refit` carries over before `fit`."""
    reusable: tuple[str, ...] = ()
    """Those that it may be unable to make again, which `refit` carries over too."""
    needs: tuple[str, ...] = ()
    """The methods whose tables it reads."""
    document_tables: tuple[str, ...] = ()
    """Its tables in `_hierdb` that could give documents away. An export lacks such a method."""
    fit: Step | None = None
    """Derives and learns its tables from the counts, on `build`, `refit` and most updates."""
    refresh: Step | None = None
    """Follows a mild change, as `sql/count/is_mild.sql` has it, keeping what was learned."""
    calibrate: Step | None = None
    """Scores the calibration sample after every write, so that it can promise a precision."""
    narrow: Step | None = None
    """Makes its tables smaller for an export, at little cost in accuracy."""
    check: Callable[[Connection, Path], None] | None = None
    """Raises a ModelError if its tables, in today's format, were edited or damaged."""
    engine: Callable[[Snapshot, Values], Engine] | None = None
    """Scores in Python: where SQL cannot, or faster."""
    needs_engine: Callable[[Values], bool] | None = None
    """The values for which SQL cannot score."""
    sql_note: str = ""
    """For those values, what the public macros say in a column `note`."""
    faster_in_memory: bool = False
    """Whether `engine` is worth its loading time for the other values too."""

    @property
    def sql_name(self) -> str:
        """The name as its macros spell it."""
        return self.name.replace("-", "_")

    def uses_engine(self, values: Values, *, in_memory: bool) -> bool:
        needed = self.needs_engine(values) if self.needs_engine else not self.in_sql
        return needed or (in_memory and self.faster_in_memory)

    def note(self, values: Values) -> str:
        return self.sql_note if self.needs_engine and self.needs_engine(values) else ""

    def values(self, given: Values) -> dict[str, Value]:
        """Every parameter's value: the given one, checked, or else the default."""
        return {p.name: p.parse(given.get(p.name, p.default)) for p in self.parameters}

    def arguments(self, values: Values) -> dict[str, Value]:
        """The values that its macros take."""
        return {p.name: values[p.name] for p in self.parameters if not p.fitted}

    def scoring(self, values: Values) -> Scoring:
        switches = bool(self.calibrate), self.has_batch_scores, self.learns_label_sets
        return Scoring(self.sql_name, self.arguments(values), *switches)
