"""The spec as a model holds it: columns, the table of signals, and macros for its SQL to call."""

from collections.abc import Iterable

import pyarrow as pa
from sqlglot import exp

from hierdb.blend import spec
from hierdb.store import scripts
from hierdb.store.connection import Connection

MACROS = (
    *("spelling", "features", "vectors", "retrieval", "passages"),
    *("signals", "exact", "reranker", "scores", "parts"),
)
COLUMNS = {
    "blend_weights": [weight.name for weight in spec.WEIGHTS],
    "blend_branch_weights": [weight.name for weight in spec.BRANCH_WEIGHTS],
    "blend_categories": [trait.name for trait in spec.TRAITS],
}
_IN_SQL = [name for name in spec.COLUMN if name not in spec.EMBEDDING]
"""SQL cannot embed a text, and so lacks those signals."""
SLICE = 24
"""SQL sums this many dimensions in each row: fewer are slow to run, and more are slow to plan."""


def install(connection: Connection, *, multi_label: bool) -> None:
    """Give a model all that `sql/blend/` needs, and then its macros."""
    for table, columns in COLUMNS.items():
        for column in columns:
            connection.execute(
                f'ALTER TABLE _hierdb.{table} ADD COLUMN IF NOT EXISTS "{column}" FLOAT'
            )
    connection.execute("TRUNCATE _hierdb.blend_signals")
    signals = pa.Table.from_pylist([signal._asdict() for signal in spec.SIGNALS])
    connection.from_arrow(signals).insert_into("_hierdb.blend_signals")

    for name, value in _values(multi_label).items():
        literal = exp.convert(value).sql("duckdb")
        connection.execute(f"CREATE OR REPLACE MACRO _hierdb.{name}() AS {literal}")
    connection.execute(
        "CREATE OR REPLACE MACRO _hierdb.signal_columns(summed) AS TABLE "
        + _signal_columns().sql("duckdb")
    )
    connection.execute(
        "CREATE OR REPLACE MACRO _hierdb.summed_slice(weight, vector, start) AS "
        + _summed_slice().sql("duckdb")
    )
    for name in (*MACROS, *["mentions"] * multi_label):
        scripts.run(connection, f"blend/{name}")


def _values(multi_label: bool) -> dict[str, object]:
    """The constants, and patterns by which COLUMNS() picks weights."""
    return spec.constants(multi_label) | {
        "is_multi_label": multi_label,
        "slice_width": SLICE,
        "signal_names": _IN_SQL,
        "shown_as": [[signal, *shown] for signal, shown in spec.SHOWN_AS.items()],
        "weights_by_kind": _pattern(w for w in spec.WEIGHTS if w.by_kind),
        "pooled_weights": _pattern(w for w in spec.WEIGHTS if not w.by_kind),
        "weights_of_norm": [_pattern(w for w in spec.WEIGHTS if w.norm == n) for n in range(3)],
        "branch_weights": _pattern(spec.BRANCH_WEIGHTS),
    }


def _pattern(weights: Iterable[spec.Weight]) -> str:
    return f"^({'|'.join(weight.name for weight in weights)})$"


def _signal_columns() -> exp.Select:
    """Picks the signals by name, in the order of `signal_names`. An empty sum is 0."""
    signals = (
        exp.func("coalesce", exp.column(name, quoted=True), "0").as_(name, quoted=True)
        for name in _IN_SQL
    )
    return exp.select("text_id", "category_id", *signals).from_("query_table(summed)")


def _summed_slice() -> exp.Array:
    """DuckDB has no sum of lists, so this spells one out."""
    sums = (f"sum(weight * list_extract(vector, start + {i + 1}))" for i in range(SLICE))
    return exp.array(*sums, dialect="duckdb")
