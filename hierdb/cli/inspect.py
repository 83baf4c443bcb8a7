import sys
from typing import Annotated

from typer import Argument, Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import Limits, ModelFile, Output
from hierdb.errors import UsageError


def info(model: ModelFile, *, out: Output) -> None:
    """Show what a model holds, its methods and their parameters.

    Example: hierdb info shop.duckdb
    """
    out.protect(model)
    with hierdb.open(model) as opened:
        facts = opened.info()
    if not out.for_people:
        out.write([facts])
        return
    for method, values in facts.pop("methods").items():
        facts[f"method {method}"] = " ".join(f"{name}={value}" for name, value in values.items())
    out.write([{"name": name, "value": str(value)} for name, value in facts.items()])
    if facts["refit_due"]:
        say(f"A refit is due. Run: hierdb refit {model}")


def sql(
    model: ModelFile,
    query: Annotated[
        str | None, Argument(metavar="[QUERY]", help="The query; - is stdin.", show_default=False)
    ] = None,
    *,
    method: Annotated[
        str | None, Option(metavar="M", help="Print the SQL behind this method instead.")
    ] = None,
    out: Output,
    limits: Limits,
) -> None:
    """Run a query on a model, read-only, or print the SQL behind a method.

    Example: hierdb sql shop.duckdb "FROM classify('wireless earbuds', k := 3)"
    """
    if (query is None) == (method is None):
        raise UsageError("Give either a query to run, or --method M to print that method's SQL.")
    if method is not None and not out.for_people:
        raise UsageError("--method prints SQL, not rows, so it takes no --format or --output.")
    out.protect(model)
    with hierdb.open(model, **vars(limits)) as opened:
        if query is None:
            sys.stdout.buffer.write(opened.method_sql(method).encode())
        elif query == "-":
            out.write(opened.sql(sys.stdin.buffer.read().decode("utf-8-sig", "replace")))
        else:
            out.write(opened.sql(query))
