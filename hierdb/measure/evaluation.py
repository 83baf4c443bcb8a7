"""Score a method's answers against labelled texts."""

from dataclasses import dataclass
from statistics import fmean

import pyarrow.compute as pc

from hierdb import progress
from hierdb.score.engine import ALL_CANDIDATES, Engine, Request
from hierdb.store import scripts
from hierdb.store.connection import Connection

BATCH_ROWS = 50_000
FEW_TEXTS = 10
"""A share of fewer says little."""


@dataclass(frozen=True)
class Level:
    level: int
    answers: int
    predictions: int
    right: int
    precision: float
    recall: float
    micro_f1: float
    macro_f1: float


@dataclass(frozen=True)
class AtK:
    k: int
    precision: float
    recall: float
    f1: float
    ndcg: float


@dataclass(frozen=True)
class LabelSets:
    """What a minimum confidence gives on a multi-label model, with no limit of `k`."""

    min_confidence: float
    answers: float
    """For a text, on average, as are the recall and the F1."""
    precision: float | None
    """The share of all the answers that are right."""
    recall: float
    f1: float


@dataclass(frozen=True)
class ConfidenceBin:
    texts: int
    confidence: float
    exact: float


@dataclass(frozen=True)
class Threshold:
    min_confidence: float
    answered: float
    mean_depth: float | None
    precision: float | None
    """The share of the answers given that lie on the true path."""
    filed: float
    """The share of the rows that get their best category itself."""
    filed_precision: float | None
    """The share of those that are exactly right."""
    broader: float
    broader_precision: float | None


@dataclass(frozen=True)
class ForPrecision:
    """The least minimum confidence at which the filed rows were right that often, if any."""

    wanted: float
    min_confidence: float | None
    filed: float | None
    filed_precision: float | None


@dataclass(frozen=True)
class WeakBranch:
    category: str
    texts: int
    """The rows that belong at or below it."""
    documents: int
    """The model's examples there."""
    exact: float
    in_branch: float
    """The share of the rows whose answer lies in the branch at all."""


@dataclass(frozen=True)
class Confusion:
    category: str
    mistaken_for: str
    texts: int
    examples: list[str]


@dataclass(frozen=True)
class Evaluation:
    method: str
    by_text: bool
    """Whether a text's rows count as one, for which any of their categories is right."""
    texts: int
    labels: int
    """The rows."""
    seen_texts: int
    """The rows whose text is one of the model's examples."""
    unknown_categories: int
    """The rows whose category the model lacks."""
    exact: float
    micro_f1: float
    macro_f1: float
    calibration_error: float
    candidates_hold_answer: float
    candidates_hold_top_level: float
    candidates_span_top_levels: float
    levels: list[Level]
    at_k: list[AtK]
    calibration: list[ConfidenceBin]
    thresholds: list[Threshold]
    label_sets: list[LabelSets]
    for_precision: list[ForPrecision]
    weakest_branches: list[WeakBranch]
    confusions: list[Confusion]

    def caveats(self) -> list[str]:
        """What to know about the test rows before trusting the figures."""
        seen = self.seen_texts, self.texts, "documents" if self.by_text else "rows"
        unknown = self.unknown_categories, self.labels, "rows"
        causes = {
            "a text that is among the model's examples, which flatters it": seen,
            "a category that the model lacks, and cannot be right": unknown,
        }
        return [
            f"{some:,} of {total:,} {unit} {'has' if some == 1 else 'have'} {cause}."
            for cause, (some, total, unit) in causes.items()
            if some
        ]


def evaluate(
    connection: Connection, method: str, engine: Engine, *, by_text: bool, has_label_sets: bool
) -> Evaluation:
    """Measure on the tables that `sql/measure/truth.sql` made."""
    rank_candidates(connection, engine, f"Evaluating {method}")
    scripts.run(connection, "measure/judged", by_text=by_text)

    def measured(name: str, **values: object) -> list[dict]:
        return scripts.records(scripts.run(connection, f"measure/{name}", **values))

    levels = [Level(**row) for row in measured("levels")]
    bins = [ConfidenceBin(**row) for row in measured("calibration")]
    right = sum(level.right for level in levels)
    gaps = sum(each.texts * abs(each.confidence - each.exact) for each in bins)
    return Evaluation(
        method=method,
        by_text=by_text,
        micro_f1=2 * right / sum(level.answers + level.predictions for level in levels),
        macro_f1=fmean(level.macro_f1 for level in levels if level.answers),
        calibration_error=gaps / max(1, sum(each.texts for each in bins)),
        levels=levels,
        at_k=[AtK(**row) for row in measured("at_k")],
        calibration=bins,
        thresholds=[
            Threshold(**row) for row in measured("thresholds", backs_off=not has_label_sets)
        ],
        label_sets=[LabelSets(**row) for row in measured("label_sets")] if has_label_sets else [],
        for_precision=[ForPrecision(**row) for row in measured("for_precision", few=FEW_TEXTS)],
        weakest_branches=[WeakBranch(**row) for row in measured("weakest_branches")],
        confusions=[Confusion(**row) for row in measured("confusions")],
        **measured("candidates")[0],
        **measured("overlap")[0],
    )


def rank_candidates(
    connection: Connection, engine: Engine, description: str, under: str | None = None
) -> None:
    """Fill work_ranked(text_id, rank, category_id, confidence) for work_texts(text_id, text)."""
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE work_ranked "
        "(text_id BIGINT, rank INTEGER, category_id INTEGER, confidence DOUBLE)"
    )
    texts = connection.sql("SELECT text_id, text FROM work_texts").to_arrow_table()
    with progress.task(description, total=texts.num_rows) as advance:
        for batch in texts.to_batches(BATCH_ROWS):
            answers = engine.answer(batch["text"], Request(k=ALL_CANDIDATES, under=under))
            text_ids = pc.take(batch["text_id"], answers["id"])
            connection.register("work_answers", answers.append_column("text_id", text_ids))
            scripts.run(connection, "measure/ranked")
            advance(batch.num_rows)
