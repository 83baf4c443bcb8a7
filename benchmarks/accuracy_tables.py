"""The tables of accuracy.py."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import lessons
import report
import transformer
from data_sets import DataSet
from peers import PeerScore

import hierdb

MIN_CONFIDENCE, TEST_ROWS = 0.9, 4000
SAMPLE_ROWS, PRECISIONS = 1000, (0.8, 0.9, 0.95)
PADDING, FRONT = Path("/usr/share/common-licenses/GPL-3"), (150, 450, 2000)
WHEN_SURE = f"filed at {MIN_CONFIDENCE}", "broader", "precision of both"


@contextmanager
def built(data: DataSet, examples: Any, **options: Any) -> Iterator[hierdb.Model]:
    with (
        TemporaryDirectory() as scratch,
        hierdb.build(Path(scratch, "model"), examples, language=data.language, **options) as model,
    ):
        yield model


def measured(data: DataSet, examples: Any, test: Any, **options: Any) -> hierdb.Evaluation:
    with built(data, examples, **options) as model:
        return model.evaluate(test, separator=options.get("separator"))[0]


def confidence_cells(found: hierdb.Evaluation) -> list[str]:
    sure = {each.min_confidence: each for each in found.thresholds}[MIN_CONFIDENCE]
    precision = f"{sure.precision:.1%}" if sure.answered else ""
    return [f"{found.calibration_error:.3f}", f"{sure.filed:.1%}", f"{sure.broader:.1%}", precision]


def in_points(*gains: float) -> str:
    return " / ".join(f"{100 * gain:+.1f}" for gain in gains)


def all_examples(sets: Iterable[tuple[DataSet, list[PeerScore]]]) -> None:
    columns = "set", "test rows", "best peer", "its exact / micro-F1", "hierdb", "gain, points"
    report.header(*columns, "calibration error", *WHEN_SURE)
    gains = []
    for data, scores in sets:
        ours, best = measured(data, data.train, data.test), max(scores, key=lambda s: s.exact)
        # Each measure is held against the peer that is best at it, which may be two different ones.
        best_micro_f1 = max(score.micro_f1 for score in scores)
        gains.append((ours.exact - best.exact, ours.micro_f1 - best_micro_f1))
        report.row(
            data.name,
            f"{ours.texts:,}",
            f"{best.peer}, {best.features}",
            f"{best.exact:.3f} / {best_micro_f1:.3f}",
            f"{ours.exact:.3f} / {ours.micro_f1:.3f}",
            in_points(*gains[-1]),
            *confidence_cells(ours),
        )
    report.row("mean", *[""] * 4, in_points(*map(fmean, zip(*gains, strict=True))), *[""] * 4)


def few(sets: list[DataSet]) -> None:
    """Each category keeps its first rows. After the peer, a cell is `default / --semantic`."""
    columns = "set", "examples each", "transformer", "hierdb", "gain, points", "calibration error"
    report.header(*columns, *WHEN_SURE)
    for each in (0, 3):
        gains, errors = [], []
        for data in sets:
            rows, test = lessons.rows_of(data.train), lessons.rows_of(data.test)[:TEST_ROWS]
            examples, taxonomy = lessons.each_category(rows, each), lessons.taxonomy_of(rows)
            peer = transformer.exact_accuracy([row["path"] for row in taxonomy], examples, test)
            both = [
                measured(data, examples or None, test, taxonomy=taxonomy, semantic=semantic)
                for semantic in (False, True)
            ]
            gains.append([ours.exact - peer for ours in both])
            errors.append([ours.calibration_error for ours in both])
            exact = " / ".join(f"{ours.exact:.3f}" for ours in both)
            confidence = map(" / ".join, zip(*map(confidence_cells, both), strict=True))
            report.row(
                data.name, str(each), f"{peer:.3f}", exact, in_points(*gains[-1]), *confidence
            )
        gain, error = (map(fmean, zip(*figures, strict=True)) for figures in (gains, errors))
        mean_error = " / ".join(f"{figure:.3f}" for figure in error)
        report.row("mean", str(each), "", "", in_points(*gain), mean_error, "", "", "")


def variants(sets: list[DataSet]) -> None:
    """With all examples. A set's `taxonomy.parquet`, if it has one, is its whole tree."""
    report.header("set", "built with", "exact / micro-F1", "calibration error", *WHEN_SURE)
    for data in sets:
        choices: dict[str, dict[str, Any]] = {
            "`--no-vectors`": {"vectors": False},
            "`--set word_model=none`": {"parameters": {"word_model": "none"}},
            "`--semantic`": {"semantic": True},
        }
        if (whole := data.folder / "taxonomy.parquet").exists():
            paths = duckdb.read_parquet(str(whole)).select("path").to_arrow_table()
            choices["its whole taxonomy"] = {"taxonomy": paths}
        for name, options in choices.items():
            found = measured(data, data.train, data.test, **options)
            figures = f"{found.exact:.3f} / {found.micro_f1:.3f}"
            report.row(data.name, name, figures, *confidence_cells(found))


def strangers(sets: list[DataSet]) -> None:
    """The first set's model, on the texts of each set."""
    given = f"texts given to the model of {sets[0].name}"
    report.header(given, "mean confidence", f"filed or broader at {MIN_CONFIDENCE}")
    with built(sets[0], sets[0].train) as model:
        for data in sets:
            texts = [text for text, _ in lessons.rows_of(data.test)]
            confidence = model.classify_many(texts)["confidence"].fill_null(0).to_numpy().mean()
            sure = model.classify_many(texts, min_confidence=MIN_CONFIDENCE)["category"]
            report.row(data.name, f"{confidence:.3f}", f"{1 - sure.null_count / len(sure):.1%}")


def calibrated(sets: list[DataSet]) -> None:
    """Some of the test rows are the calibration sample, and the others measure."""
    promises = (f"`--precision {each}`" for each in PRECISIONS)
    report.header("set", "calibration error, before / after", *promises)
    for data in sets:
        rows = lessons.rows_of(data.test)
        random.Random(0).shuffle(rows)
        sample, test = rows[:SAMPLE_ROWS], rows[SAMPLE_ROWS:]
        with built(data, data.train) as model:
            before = model.evaluate(test)[0].calibration_error
            after = hierdb.calibrate(model, sample).evaluate(test)[0].calibration_error
            cells = [lessons.filed(model, test, each) for each in PRECISIONS]
        report.row(data.name, f"{before:.3f} / {after:.3f}", *cells)


def padded(sets: list[DataSet]) -> None:
    """Exact accuracy when each test text gets a random stretch of a licence before or after it."""
    words, draw = PADDING.read_text().split(), random.Random(0)

    def stretch(size: int) -> str:
        start = draw.randrange(len(words) - size)
        return " ".join(words[start : start + size])

    report.header("set", "as it is", *(f"after {size:,} words" for size in FRONT), "before 450")
    for data in sets:
        rows = lessons.rows_of(data.test)
        tests = [rows, *([(f"{stretch(n)} {text}", path) for text, path in rows] for n in FRONT)]
        tests.append([(f"{text} {stretch(450)}", path) for text, path in rows])
        with built(data, data.train) as model:
            report.row(data.name, *(f"{model.evaluate(test)[0].exact:.3f}" for test in tests))
