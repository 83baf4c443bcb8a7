import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import (
    Assignments,
    Limits,
    ModelFile,
    OneMethod,
    Output,
    TextColumns,
    Under,
    parameters,
)
from hierdb.errors import UsageError

WORDS_SHOWN = 6


def classify(
    model: ModelFile,
    texts: Annotated[
        list[str] | None, Argument(metavar="[TEXT]...", help="Texts.", show_default=False)
    ] = None,
    *,
    source: Annotated[
        Path | None, Option("--input", metavar="FILE", help="A file of texts; - is stdin.")
    ] = None,
    top: Annotated[int, Option(metavar="K", help="Give up to K categories for a text.")] = 1,
    min_confidence: Annotated[
        float | None,
        Option(metavar="P", help="Answer with the deepest category that is this likely, or none."),
    ] = None,
    precision: Annotated[
        float | None,
        Option(metavar="P", help="File only rows that are right this often; see `calibrate`."),
    ] = None,
    under: Under = None,
    method: OneMethod = None,
    assignments: Assignments = None,
    columns: TextColumns,
    out: Output,
    limits: Limits,
) -> None:
    """Classify texts, or every row of a file.

    Example: hierdb classify shop.duckdb "wireless earbuds" --top 3
    """
    if texts and source:
        raise UsageError("Give texts or --input, not both.")
    if not texts and not source and sys.stdin.isatty():
        raise UsageError("Give the texts to classify, or a file of them with --input.")
    out.protect(model, source)
    request: dict[str, Any] = {
        "k": top,
        "min_confidence": min_confidence,
        "precision": precision,
        "under": under,
        "method": method,
        "parameters": parameters(assignments),
    }
    # For a few texts, loading the model into memory would take longer than its SQL does.
    with hierdb.open(model, in_memory=not texts, **vars(limits)) as opened:
        has_status = min_confidence is not None or precision is not None
        if texts and len(texts) == 1 and not has_status:
            out.write(_rows(opened, _decoded(texts[0]), request))
            return
        given = [_decoded(text) for text in texts] if texts else source or "-"
        batches = opened.classify_batches(given, **request, **vars(columns))
        if texts or not has_status or opened.info()["format_version"] == 1:
            out.write(batches, source)
        else:
            from hierdb.score.joining import counting_statuses

            statuses = Counter[str]()
            out.write(counting_statuses(batches, statuses), source)
            say(_counts(statuses))


def explain(
    model: ModelFile,
    text: Annotated[str, Argument(metavar="TEXT", help="The text.", show_default=False)],
    *,
    top: Annotated[int, Option(metavar="K", help="Show K candidates.")] = 5,
    under: Under = None,
    method: OneMethod = None,
    assignments: Assignments = None,
    out: Output,
) -> None:
    """Show a text's candidates, and what spoke for each.

    Example: hierdb explain shop.duckdb "wireless earbuds"
    """
    out.protect(model)
    with hierdb.open(model, in_memory=False) as opened:
        rows = opened.explain(
            _decoded(text), top, under=under, method=method, parameters=parameters(assignments)
        )
        if found := opened.entities(_decoded(text)):
            say(f"Entities in the text: {', '.join(found)}")
    if not rows:
        say("No candidates: the model knows nothing in this text.")
    if any(word["word"] == "(exact match)" for row in rows for word in row["words"]):
        say("An exact match: the text equals an example, a name or an alias.")
    for row in rows if out.for_people else ():
        strongest = sorted(row["words"], key=lambda word: -abs(word["weight"]))[:WORDS_SHOWN]
        row["words"] = ", ".join(f"{word['word']} {word['weight']:+.2f}" for word in strongest)
        if "entities" in row:
            row["entities"] = ", ".join(row["entities"][:WORDS_SHOWN])
    if out.for_people and not any(row.get("nearest_example") for row in rows):
        for row in rows:
            row.pop("nearest_example", None)
    out.write(rows)


def _rows(model: hierdb.Model, text: str, request: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of `classify_many` for one text, without the time that importing Arrow takes."""
    names = ["rank", "category", "confidence", *(["code"] if model.snapshot().has_codes else [])]
    answers = [each._asdict() for each in model.classify(text, **request)] or [{"rank": 1}]
    return [{"text": text} | {name: answer.get(name) for name in names} for answer in answers]


def _counts(statuses: Counter[str]) -> str:
    from hierdb.score.engine import STATUSES

    rows = statuses.total()
    parts = (
        f"{statuses[each]:,} {each} ({statuses[each] / max(1, rows):.1%})" for each in STATUSES
    )
    return f"{rows:,} {'row' if rows == 1 else 'rows'}: {', '.join(parts)}."


def _decoded(argument: str) -> str:
    """The argument as UTF-8, whatever the locale."""
    return os.fsencode(argument).decode(errors="replace")
