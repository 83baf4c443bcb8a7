from typing import Annotated

from typer import Argument

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import Limits, ModelFile, Output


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
    query: Annotated[str, Argument(metavar="QUERY", help="The query.", show_default=False)],
    *,
    out: Output,
    limits: Limits,
) -> None:
    """Run a query on a model, read-only.

    Example: hierdb sql shop.duckdb "FROM classify('wireless earbuds', k := 3)"
    """
    out.protect(model)
    with hierdb.open(model, **vars(limits)) as opened:
        out.write(opened.sql(query))
