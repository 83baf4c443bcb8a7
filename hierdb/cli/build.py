from typing import Annotated

from typer import Option

import hierdb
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

WeightColumn = Annotated[
    str | None, Option(metavar="COL", help="A column with how many rows each row stands for.")
]


def build(
    model: ModelFile,
    files: ExampleFiles = None,
    *,
    taxonomy: TaxonomyFile = None,
    weight: WeightColumn = None,
    language: Annotated[
        str,
        Option(
            metavar="L", help="The language for stems and stop words: finnish or fi, say; or none."
        ),
    ] = "english",
    method: Annotated[
        list[str] | None, Option(metavar="M", help="Also prepare this method.")
    ] = None,
    assignments: Assignments = None,
    multi_label: Annotated[
        bool | None,
        Option(
            "--multi-label/--single-label",
            help="Whether a text can have several categories. By default the examples show it.",
            show_default=False,
        ),
    ] = None,
    no_vectors: Annotated[
        bool, Option("--no-vectors", help="Go by the words alone, for a smaller model.")
    ] = False,
    semantic: Annotated[
        bool, Option("--semantic", help="Also read each text with the whole sentence model.")
    ] = False,
    replace: Annotated[bool, Option("--replace", help="Build over an existing model.")] = False,
    columns: Columns,
    limits: Limits,
) -> None:
    """Build a model from labelled texts, a taxonomy, or both.

    Example: hierdb build shop.duckdb products.csv
    """
    with hierdb.build(
        model,
        files,
        taxonomy=taxonomy,
        weight=weight,
        language=language,
        methods=method,
        parameters=parameters(assignments),
        multi_label=multi_label,
        vectors=not no_vectors,
        semantic=semantic,
        replace=replace,
        **vars(columns),
        **vars(limits),
    ) as built:
        say(f"Built {model}: {sizes(built)}.")
        if built.snapshot().is_multi_label:
            say("It is multi-label: --top K --min-confidence P gives every category that likely.")


def sizes(model: hierdb.Model) -> str:
    info = model.info()
    nouns = (("documents", "document"), ("categories", "category"))
    return ", ".join(f"{info[many]:,} {one if info[many] == 1 else many}" for many, one in nouns)
