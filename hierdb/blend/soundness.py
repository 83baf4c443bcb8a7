"""Check what the default method relies on. Its kernels index arrays by stored ids unchecked."""

from collections.abc import Iterator
from pathlib import Path

from hierdb.blend.spec import COLUMN
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.soundness import blaming_damage, damaged, refuse_faults

LARGEST = 1e6
"""Far above any weight, and low enough that no sum overflows."""
ABOVE_ZERO = 1e-36

Bounds = tuple[float, float]


def check_tables(connection: Connection, file: Path) -> None:
    with blaming_damage(file):
        for table, bounds in _bounds(connection):
            rows = connection.table(f"_hierdb.{table}").select("COLUMNS(lambda c: c <> 'cell')")
            numbers = rows.select_types(["FLOAT", "INTEGER", "TINYINT"])
            if not len(rows):
                continue
            # DuckDB takes NaN for the greatest number.
            lows, highs, filled = (
                numbers.aggregate(f"{each}(COLUMNS(*))").fetchall()[0]
                for each in ("min", "max", "count")
            )
            for name, low, high, count in zip(numbers.columns, lows, highs, filled, strict=True):
                least, greatest = bounds.get(name, (-LARGEST, LARGEST))
                if count < len(rows) or not least <= low <= high <= greatest:
                    raise damaged(file, f"_hierdb.{table}.{name} holds impossible values")
        faults = scripts.run(connection, "blend/faults", largest=LARGEST, signals=[*COLUMN])
        refuse_faults(faults, file)


def _bounds(connection: Connection) -> Iterator[tuple[str, dict[str, Bounds]]]:
    categories = 0, scripts.scalar(connection, "SELECT max(category_id) FROM _hierdb.categories")
    query = "SELECT count(*), coalesce(max(feature_id), -1) FROM _hierdb.blend_features"
    ((count, last),) = connection.execute(query).fetchall()
    ids: dict[str, Bounds] = {"category_id": categories, "feature_id": (0, last)}
    few_gaps = 0, LARGEST + 100 * count  # arrays are as long as the last id is large
    features = {"feature_id": few_gaps, "kind": (0, 2), "idf": (ABOVE_ZERO, LARGEST)}
    yield "blend_features", features | {"tf": (0, 1 / ABOVE_ZERO)}
    yield "blend_weights", ids | {"search": (ABOVE_ZERO, LARGEST)}
    yield "blend_branch_weights", ids
    yield "blend_categories", ids
    yield "blend_exact", ids | {"weight": (ABOVE_ZERO, 1 / ABOVE_ZERO)}
    yield "blend_names", ids
    yield "blend_companions", ids | {"companion_id": categories, "share": (0, 1)}
    yield "blend_vectors", ids
    yield "blend_prototypes", ids
    yield "blend_embeddings", ids
