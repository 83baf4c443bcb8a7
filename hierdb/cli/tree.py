from collections import Counter
from itertools import accumulate
from typing import Annotated, Any

from typer import Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import ModelFile, Output

ROWS_FOR_PEOPLE = 200


def tree(
    model: ModelFile,
    *,
    under: Annotated[str | None, Option(metavar="PATH", help="Show what lies below this.")] = None,
    depth: Annotated[int | None, Option(metavar="N", help="Show N levels.")] = None,
    search: Annotated[
        str | None, Option(metavar="TEXT", help="Show the categories with these words or code.")
    ] = None,
    out: Output,
) -> None:
    """Browse the taxonomy, with the documents in each branch.

    Example: hierdb tree shop.duckdb --under Electronics --depth 1
    """
    out.protect(model)
    with hierdb.open(model) as opened:
        found = opened.tree(under, depth, search=search)
    if not out.for_people:
        out.write(found)
        return
    rows = found.to_pylist()
    if not rows:
        say("No category matches." if search else f"{under} has no categories below it.")
        return
    shown = rows if depth or search else _top_levels(rows)
    has_codes = any(row["code"] for row in shown)
    hidden = {"name", "depth"} if has_codes else {"name", "depth", "code"}
    out.write([{name: row[name] for name in row if name not in hidden} for row in shown])
    if len(shown) < len(rows):
        say(f"{len(rows) - len(shown):,} more lie deeper: use --under, --depth or --search.")


def _top_levels(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """As many whole levels as a person can take in, and at least one."""
    depths, sizes = zip(*sorted(Counter(row["depth"] for row in rows).items()), strict=True)
    levels = max(1, sum(total <= ROWS_FOR_PEOPLE for total in accumulate(sizes)))
    return [row for row in rows if row["depth"] <= depths[levels - 1]]
