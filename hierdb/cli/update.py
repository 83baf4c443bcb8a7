from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import hierdb
from hierdb.cli.build import WeightColumn, sizes
from hierdb.cli.console import say
from hierdb.cli.options import (
    Assignments,
    Columns,
    ExampleFiles,
    Limits,
    ModelFile,
    TaxonomyFile,
    parameters,
)


def add(
    model: ModelFile,
    files: ExampleFiles = None,
    *,
    taxonomy: TaxonomyFile = None,
    prune: Annotated[
        bool, Option("--prune", help="Remove the categories that the taxonomy lacks.")
    ] = False,
    weight: WeightColumn = None,
    correct: Annotated[
        bool, Option("--correct", help="Take these texts out of their earlier categories.")
    ] = False,
    columns: Columns,
    limits: Limits,
) -> None:
    """Add labelled texts to a model, the categories of a taxonomy, or both.

    Example: hierdb add shop.duckdb new-products.csv
    """
    given: dict[str, Any] = {
        "taxonomy": taxonomy,
        "prune": prune,
        "weight": weight,
        "correct": correct,
    }
    _report(model, hierdb.add(model, files, **given | vars(columns) | vars(limits)))


def remove(
    model: ModelFile,
    files: ExampleFiles = None,
    *,
    category: Annotated[
        str | None, Option(metavar="PATH", help="Remove this category and all below it.")
    ] = None,
    columns: Columns,
    limits: Limits,
) -> None:
    """Delete labelled texts from a model, or a category with its texts.

    Example: hierdb remove shop.duckdb --category "Electronics > Audio"
    """
    _report(model, hierdb.remove(model, files, category=category, **vars(columns), **vars(limits)))


def move(
    model: ModelFile,
    old: Annotated[str, Argument(metavar="OLD", help="A category's path or code.")],
    new: Annotated[str, Argument(metavar="NEW", help="The whole path that it is to have.")],
    *,
    limits: Limits,
) -> None:
    """Rename or move a branch. If the new path exists, the two merge.

    Example: hierdb move shop.duckdb "Electronics > Audio" "Electronics > Sound"
    """
    _report(model, hierdb.move(model, old, new, **vars(limits)))


def refit(
    model: ModelFile,
    *,
    method: Annotated[
        list[str] | None, Option(metavar="M", help="Also prepare this method.")
    ] = None,
    assignments: Assignments = None,
    limits: Limits,
) -> None:
    """Learn again from the stored texts, as a fresh build would.

    Example: hierdb refit shop.duckdb
    """
    values = parameters(assignments)
    with hierdb.refit(model, methods=method, parameters=values, **vars(limits)) as fitted:
        say(f"Refitted {model}: {sizes(fitted)}.")


def export(
    model: ModelFile,
    out: Annotated[Path, Argument(metavar="OUT", help="The file to write.", show_default=False)],
    *,
    exact: Annotated[
        bool, Option("--exact", help="Do not round a large model's weights, for the same answers.")
    ] = False,
    limits: Limits,
) -> None:
    """Write a smaller copy for shipping, without the training texts.

    Example: hierdb export shop.duckdb app.duckdb
    """
    hierdb.export(model, out, exact=exact, **vars(limits))
    say(f"Wrote {out}: {out.stat().st_size / 1e6:,.1f} MB, with the vocabulary and no documents.")


def _report(file: Path, model: hierdb.Model) -> None:
    with model:
        say(f"{file} has {sizes(model)}.")
