"""The command line: a thin shell around the Python API.

A command imports what it needs when it runs, so that `--help` starts fast.
"""

import sys

import typer

from hierdb.cli import (
    build,
    classify,
    concepts,
    demo,
    evaluate,
    improve,
    inspect,
    label,
    labels,
    serve,
    tree,
    update,
)
from hierdb.cli.console import reporting, say
from hierdb.cli.groups import expand_groups
from hierdb.cli.options import with_command
from hierdb.errors import HierDBError, MissingColumns, UsageError

COMMANDS = (
    demo.demo,
    build.build,
    classify.classify,
    classify.explain,
    evaluate.evaluate,
    label.review,
    label.suggest,
    label.calibrate,
    update.add,
    update.remove,
    update.move,
    update.refit,
    improve.tune,
    improve.audit,
    concepts.enrich,
    concepts.entity,
    inspect.info,
    tree.tree,
    labels.labels,
    inspect.sql,
    update.export,
    serve.serve,
)

app = typer.Typer(
    name="hierdb",
    help="File text into a large taxonomy, with a model that is one DuckDB file.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in COMMANDS:
    app.command()(expand_groups(command))


def main() -> None:
    try:
        with reporting():
            app(prog_name="hierdb")
    except MissingColumns as error:
        say(f"Error: {with_command(error, sys.argv[1:])}")
        sys.exit(1)
    except (HierDBError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
