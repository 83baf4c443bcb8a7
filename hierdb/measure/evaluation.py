"""Score a method's answers against labelled texts."""

from dataclasses import dataclass
from statistics import fmean

import pyarrow.compute as pc

from hierdb import progress
from hierdb.score.engine import ALL_CANDIDATES, Engine, Request
from hierdb.store import scripts
from hierdb.store.connection import Connection

BATCH_ROWS = 50_000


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
class Confusion:
    category: str
    mistaken_for: str
    texts: int
    examples: list[str]


@dataclass(frozen=True)
class Evaluation:
    method: str
    texts: int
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
    confusions: list[Confusion]

    def caveats(self) -> list[str]:
        """What to know about the test rows before trusting the figures."""
        causes = {
            "a text that is among the model's examples, which flatters it": self.seen_texts,
            "a category that the model lacks, and cannot be right": self.unknown_categories,
        }
        return [
            f"{rows:,} of {self.texts:,} rows {'has' if rows == 1 else 'have'} {cause}."
            for cause, rows in causes.items()
            if rows
        ]


def evaluate(connection: Connection, method: str, engine: Engine) -> Evaluation:
    """Measure on the tables that `sql/measure/truth.sql` made."""
    rank_candidates(connection, engine, f"Evaluating {method}")

    def measured(name: str) -> list[dict]:
        return scripts.records(scripts.run(connection, f"measure/{name}"))

    levels = [Level(**row) for row in measured("levels")]
    bins = [ConfidenceBin(**row) for row in measured("calibration")]
    right = sum(level.right for level in levels)
    gaps = sum(each.texts * abs(each.confidence - each.exact) for each in bins)
    return Evaluation(
        method=method,
        micro_f1=2 * right / sum(level.answers + level.predictions for level in levels),
        macro_f1=fmean(level.macro_f1 for level in levels if level.answers),
        calibration_error=gaps / max(1, sum(each.texts for each in bins)),
        levels=levels,
        at_k=[AtK(**row) for row in measured("at_k")],
        calibration=bins,
        thresholds=[Threshold(**row) for row in measured("thresholds")],
        confusions=[Confusion(**row) for row in measured("confusions")],
        **measured("candidates")[0],
        **measured("overlap")[0],
    )


def rank_candidates(connection: Connection, engine: Engine, description: str) -> None:
    """Fill work_ranked(text_id, rank, category_id, confidence) for work_texts(text_id, text)."""
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE work_ranked "
        "(text_id BIGINT, rank INTEGER, category_id INTEGER, confidence DOUBLE)"
    )
    texts = connection.sql("SELECT text_id, text FROM work_texts").to_arrow_table()
    with progress.task(description, total=texts.num_rows) as advance:
        for batch in texts.to_batches(BATCH_ROWS):
            answers = engine.answer(batch["text"], Request(k=ALL_CANDIDATES))
            text_ids = pc.take(batch["text_id"], answers["id"])
            connection.register("work_answers", answers.append_column("text_id", text_ids))
            scripts.run(connection, "measure/ranked")
            advance(batch.num_rows)
