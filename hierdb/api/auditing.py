"""Find the likely faults in a model's examples, from predictions that never saw them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from hierdb import methods, progress
from hierdb.api.folds import FOLDS, held_out_rows, model_without, up_to_date
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.api.targets import file_of
from hierdb.score.engine import Engine, Request
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import check_full

BATCH_ROWS = 50_000
# A row's own category counts as having no confidence if it is not among this many answers.
ANSWERS, MULTI_LABEL_ANSWERS = 5, 20


@dataclass(frozen=True)
class Suspect:
    text: str
    category: str
    suggestion: str
    confidence: float
    """That of the suggestion."""
    own_confidence: float


@dataclass(frozen=True)
class ConfusedPair:
    category: str
    confused_with: str
    mistakes: int
    """The texts of either that were taken for the other's."""
    documents: int
    """Those of the two together."""
    example: str


@dataclass(frozen=True)
class Audit:
    checked: int
    """The documents that could be judged: a category's only example cannot."""
    suspects: list[Suspect]
    pairs: list[ConfusedPair]


def audit(
    model: File | Model, k: int = 20, *, threads: int | None = None, memory: str | None = None
) -> Audit:
    """The `k` examples that are most likely mislabelled, and the `k` most confused pairs."""
    k, method = Request(k).k, methods.find(None)
    with (
        Model(file_of(model), threads=threads, memory=memory) as given,
        up_to_date(given) as opened,
    ):
        source = opened.snapshot()
        check_full(source.settings, source.file)
        held_out = held_out_rows(source, FOLDS, range(FOLDS))
        values = source.parameters[method.name]
        with source.cursor() as cursor:
            for number, rows in held_out.items():
                with model_without(source, FOLDS, number, method, values) as fold:
                    name = f"Fold {number + 1} of {FOLDS}"
                    _note_misses(cursor, fold.engine(), rows, name, source.is_multi_label)
            if source.is_multi_label:
                scripts.run(cursor, "measure/least_likely")
            suspects = scripts.records(scripts.run(cursor, "measure/suspects", k=k))
            pairs = scripts.records(scripts.run(cursor, "measure/confused_pairs", k=k))
    return Audit(
        checked=sum(map(len, held_out.values())),
        suspects=[Suspect(**row) for row in suspects],
        pairs=[ConfusedPair(**row) for row in pairs],
    )


def _note_misses(
    cursor: Connection, engine: Engine, rows: pa.Table, description: str, multi_label: bool
) -> None:
    request = Request(MULTI_LABEL_ANSWERS if multi_label else ANSWERS)
    with progress.task(description, total=len(rows)) as advance:
        for batch in rows.to_batches(BATCH_ROWS):
            numbered = pa.table(batch).append_column("id", [np.arange(len(batch))])
            cursor.register("work_rows", numbered)
            cursor.register("work_answers", engine.answer(batch["text"], request))
            scripts.run(cursor, "measure/misses", multi_label=multi_label)
            advance(len(batch))
