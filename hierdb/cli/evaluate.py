from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import (
    Assignments,
    Columns,
    Limits,
    ModelFile,
    Output,
    parameters,
    protect,
)

HEADLINE = ("method", "texts", "exact", "micro_f1", "macro_f1", "calibration_error")
AT_K = ("precision", "recall", "f1", "ndcg")
BY_TEXT = ("method", "texts", "precision_at_1", *(f"{n}_at_5" for n in AT_K), "calibration_error")
CANDIDATES = ("candidates_hold_answer", "candidates_hold_top_level", "candidates_span_top_levels")
THRESHOLDS = ("filed", "filed_precision", "broader", "broader_precision", "mean_depth")


def evaluate(
    model: ModelFile,
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Labelled texts.", show_default=False)
    ],
    *,
    method: Annotated[
        list[str] | None, Option(metavar="M", help="The method. Several are set side by side.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page with plots.")
    ] = None,
    assignments: Assignments = None,
    columns: Columns,
    out: Output,
    limits: Limits,
) -> None:
    """Measure a model on labelled texts that it was not built from.

    Example: hierdb evaluate shop.duckdb test.csv --method blend --method bm25
    """
    from hierdb.present.report import checked_name, write_report

    out.protect(model, *files)
    if report:
        protect(checked_name(report), model, *files)
    with hierdb.open(model, **vars(limits)) as opened:
        evaluations = opened.evaluate(
            files, method, parameters=parameters(assignments), **vars(columns)
        )
        if report:
            write_report(report, opened, evaluations)
            say(f"Wrote {report}.")
    for caveat in evaluations[0].caveats():
        say(caveat)
    results = [_flattened(asdict(evaluation)) for evaluation in evaluations]
    if out.for_people:
        for title, rows in _tables(results).items():
            print(f"\n{title}", flush=True)
            out.write(rows)
    elif _is_flat(out):
        out.write(
            [
                _pick(result, *dict.fromkeys(HEADLINE + _headline(result) + CANDIDATES))
                for result in results
            ]
        )
    else:
        out.write(results)


def _is_flat(out: Output) -> bool:
    """Whether the format has no room for the lists."""
    from hierdb.present.rows import format_of

    return format_of(out.format, out.output) not in ("json", "jsonl", "parquet")


def _tables(results: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    def listed(field: str, *names: str) -> list[dict[str, Any]]:
        rows = [{"method": r["method"]} | row for r in results for row in r[field]]
        return [_pick(row, names[0], "method", *names[1:]) for row in _by(rows, names[0])]

    tables = {
        "Overall": [_pick(result, *_headline(result)) for result in results],
        "By level": listed("levels", "level", "answers", "micro_f1", "macro_f1"),
        "Among the best k": listed("at_k", "k", *AT_K),
        "How often the candidates ...": [
            {name.removeprefix("candidates_"): result[name] for name in ("method", *CANDIDATES)}
            for result in results
        ],
        "With --min-confidence": listed("thresholds", "min_confidence", *THRESHOLDS),
    }
    if sets := listed("label_sets", "min_confidence", "answers", "precision", "recall", "f1"):
        tables["With --min-confidence and a high --top"] = sets
        if all(result["label_sets"] for result in results):
            del tables["With --min-confidence"]
    return tables


def _headline(result: dict[str, Any]) -> tuple[str, ...]:
    return BY_TEXT if result["by_text"] else HEADLINE


def _flattened(result: dict[str, Any]) -> dict[str, Any]:
    """With figures such as f1_at_5 beside the others, if it goes by text."""
    rows = result["at_k"] if result["by_text"] else []
    return result | {f"{name}_at_{row['k']}": row[name] for row in rows for name in AT_K}


def _by(rows: list[dict[str, Any]], name: str) -> list[dict[str, Any]]:
    return sorted(rows, key=lambda row: row[name])


def _pick(row: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: row[name] for name in names}
