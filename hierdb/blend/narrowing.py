"""Round a large model's numbers to the few digits that its answers need, for an export."""

import math

from sqlglot import exp

from hierdb.blend.stored_spec import COLUMNS
from hierdb.store import scripts
from hierdb.store.connection import Connection

LARGE_MODEL_WEIGHTS = 1_000_000
"""With fewer, a model is too small for its size to matter much."""
FEWEST_STEPS = 2.5
"""A column's median is at least so many steps of its rounding. On held-out training rows of three
large sets, that changed accuracy by under 0.1 points. Dropping the least weights cost 0.5."""
ROUNDED = {
    "blend_weights": ["examples_share", *COLUMNS["blend_weights"]],
    "blend_branch_weights": COLUMNS["blend_branch_weights"],
}


def narrow(connection: Connection) -> bool:
    """Whether the model was large. DuckDB stores a float with few decimals in a few bits."""
    if len(connection.table("_hierdb.blend_weights")) < LARGE_MODEL_WEIGHTS:
        return False
    for table, names in ROUNDED.items():
        rounded = {name: _rounded(connection, table, name) for name in names}
        connection.execute(exp.update(f"_hierdb.{table}", {**rounded}).sql("duckdb"))
    scripts.run(connection, "blend/narrow")
    return True


def _rounded(connection: Connection, table: str, name: str) -> exp.Expr:
    column, rows = exp.column(name, quoted=True), connection.table(f"_hierdb.{table}")
    ((median,),) = rows.aggregate(f"median(nullif(abs({column}), 0))").fetchall()
    decimals = -math.floor(math.log10((median or 1) / FEWEST_STEPS))
    rounded = exp.func("round", column, exp.convert(decimals))
    if name == "search":  # the search takes it to be above 0
        return exp.func("greatest", rounded, exp.convert(10**-decimals))
    return rounded
