"""An evaluation as one HTML page that needs no other file, no script and no network."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from hierdb import disk
from hierdb.errors import UsageError
from hierdb.measure.evaluation import FEW_TEXTS, Evaluation
from hierdb.paths import SEPARATOR
from hierdb.present.report_charts import Axis, Chart, Point, Series, percent

if TYPE_CHECKING:
    from hierdb.api.model import Model

LABEL_SETS = {"FLTS": "full path", "CLTS": "last name"}


def write_report(
    file: str | os.PathLike[str], model: "Model", evaluations: Sequence["Evaluation"]
) -> None:
    """Write what `model.evaluate` gave as a page with plots. It quotes some of the texts."""
    file = checked_name(file)
    if not evaluations:
        raise UsageError("There is nothing to report: pass the list that `evaluate` gives.")
    templates = Environment(
        loader=PackageLoader("hierdb.present", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": percent, "count": "{:,}".format}
    labels = model.labels()
    page = templates.get_template("report.html").render(
        name=model.file.name,
        info=model.info(),
        evaluations=evaluations,
        labels=labels,
        label_sets=LABEL_SETS,
        few_texts=FEW_TEXTS,
        separator=SEPARATOR,
        charts=_method_charts(evaluations) | _label_charts(labels),
    )
    try:
        file.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from None


def checked_name(file: str | os.PathLike[str]) -> Path:
    """Insisting on the extension keeps a slip from writing over a model or its data."""
    file = Path(file)
    if file.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The report's name must end in .html, not be {str(file)!r}.")
    if not disk.is_folder(file.parent):
        raise UsageError(f"Cannot write {file}: the folder {file.parent} does not exist.")
    return file


def _measured(x: float, y: float, texts: int) -> Point:
    return Point(x, y, f"{texts:,} texts", is_firm=texts >= FEW_TEXTS)


def _method_charts(evaluations: Sequence[Evaluation]) -> dict[str, Chart]:
    def series(points: Callable[[Evaluation], Iterable[Point]]) -> list[Series]:
        return [Series(each.method, list(points(each))) for each in evaluations]

    levels = Axis.levels([row.level for each in evaluations for row in each.levels])

    def by_level(title: str, field: str) -> Chart:
        lines = series(
            lambda each: (
                _measured(row.level, getattr(row, field), row.answers)
                for row in each.levels
                if row.answers
            )
        )
        return Chart(title, levels, Axis.shares(title), lines)

    bins = series(
        lambda each: (_measured(row.confidence, row.exact, row.texts) for row in each.calibration)
    )
    spread = series(
        lambda each: (Point(row.confidence, row.texts / each.texts) for row in each.calibration)
    )

    def by_threshold(title: str, axis: Axis, x: str, y: str = "precision") -> Chart:
        lines = series(
            lambda each: (
                Point(getattr(row, x), getattr(row, y), f"minimum {row.min_confidence:g}")
                for row in each.thresholds
                if getattr(row, y) is not None
            )
        )
        return Chart(title, axis, Axis.shares("Precision"), lines)

    confidence, answered = Axis.shares("Confidence"), Axis.shares("Share answered")
    depths = replace(levels, title="Mean depth")
    return {
        "micro": by_level("Micro-F1", "micro_f1"),
        "macro": by_level("Macro-F1", "macro_f1"),
        "calibration": Chart("Calibration", confidence, Axis.shares("Exactly right"), bins, True),
        "spread": Chart("How sure the answers are", confidence, Axis.shares("Texts"), spread),
        "filed": by_threshold(
            "Precision against share filed", Axis.shares("Share filed"), "filed", "filed_precision"
        ),
        "answered": by_threshold("Precision against share answered", answered, "answered"),
        "depth": by_threshold("Precision against depth", depths, "mean_depth"),
    }


def _label_charts(labels: list[dict[str, Any]]) -> dict[str, Chart]:
    def ratios(title: str, field: str) -> Chart:
        rows = [row for row in labels if row[field] is not None]
        lines = [
            Series(name, [Point(r["level"], r[field]) for r in rows if r["label_set"] == label_set])
            for label_set, name in LABEL_SETS.items()
        ]
        levels = Axis.levels([row["level"] for row in rows] or [1])
        highest = max((row[field] for row in rows), default=1)
        return Chart(title, levels, Axis.up_to("Label terms / other terms", highest), lines)

    return {
        "probability": ratios("By probability", "probability_ratio"),
        "tf_icf": ratios("By tf-icf", "tf_icf_ratio"),
    }
