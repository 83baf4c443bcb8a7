import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import Columns, Limits, ModelFile, Output, TextColumns

PRECISIONS_SHOWN = 0.8, 0.9, 0.95, 0.99

Feed = Annotated[
    Path, Option("--input", metavar="FEED", help="The file of texts to file.", show_default=False)
]


def suggest(
    model: ModelFile,
    *,
    feed: Feed,
    rows: Annotated[int, Option(metavar="N", help="Pick N rows.")] = 100,
    random: Annotated[
        bool, Option("--random", help="Pick them by chance, as a sample for `calibrate`.")
    ] = False,
    columns: TextColumns,
    out: Output,
    limits: Limits,
) -> None:
    """Pick the rows of a feed that are most worth labelling.

    Fill in their column `path`, and give the file to `add`.

    Example: hierdb suggest shop.duckdb --input feed.csv --rows 100 --output to-label.csv
    """
    from hierdb.score.joining import answer_name

    out.protect(model, feed)
    picked = hierdb.suggest(model, feed, rows, random=random, **vars(columns), **vars(limits))
    out.write(picked)
    path = answer_name(picked.column_names, "path")
    command = ["hierdb", "calibrate" if random else "add", str(model), str(out.output or "FILE")]
    command += [word for name in columns.text or () for word in ("--text", name)]
    command += ["--path", path] if path != "path" else []
    with hierdb.open(model, **vars(limits)) as opened:
        more = " Repeat a row for each further category." * opened.snapshot().is_multi_label
    say(
        f"Fill in the column {path} with a path, a code or (nowhere).{more} "
        f"Then run: {shlex.join(command)}"
    )


def calibrate(
    model: ModelFile,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Labelled rows, drawn at random.", show_default=False),
    ],
    *,
    replace: Annotated[
        bool, Option("--replace", help="Drop the rows that the sample has so far.")
    ] = False,
    columns: Columns,
    limits: Limits,
) -> None:
    """Measure a model on a random sample of your own texts, so that it can promise a precision.

    The model keeps the sample apart from its examples, and scores it again after each change.

    Example: hierdb calibrate shop.duckdb sample.csv
    """
    with hierdb.calibrate(model, files, replace=replace, **vars(columns), **vars(limits)) as done:
        promise = done.promise()
    shares = (f"{promise.share_filed(each):.0%} at {each}" for each in PRECISIONS_SHOWN)
    say(f"The sample has {promise.rows:,} rows. Of them, --precision files {', '.join(shares)}.")


def review(
    model: ModelFile,
    *,
    feed: Feed,
    precision: Annotated[
        float, Option(metavar="P", help="The precision at which the model files rows.")
    ] = 0.95,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="Listen on this port; 0 takes a free one.")
    ] = 0,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the page's address.")
    ] = False,
    columns: TextColumns,
    limits: Limits,
) -> None:
    """Label a feed's rows on a local page while the model learns, and download it filed.

    Example: hierdb review shop.duckdb --input feed.csv --precision 0.9
    """
    browser = sys.stderr.isatty() and not no_browser
    given = vars(columns) | vars(limits)
    hierdb.review(model, feed, precision=precision, port=port, browser=browser, **given)
