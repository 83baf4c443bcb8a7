"""Write a review's decisions into a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from hierdb.api.updating import changing
from hierdb.store import scripts
from hierdb.store.connection import Resources


class Labelled(NamedTuple):
    text: str
    keys: Sequence[str]
    """Empty for a row of the sample that was skipped."""
    weight: int = 1


def record(
    file: Path,
    resources: Resources,
    *,
    forgotten: Sequence[int],
    taught: Sequence[Labelled],
    sampled: Sequence[Labelled],
) -> None:
    """Forget the texts with those fingerprints, then add examples and rows of the sample.

    Doing it twice changes nothing, so a write that may have been cut short can be repeated.
    """
    with changing(file, resources, quiet=True) as connection:
        marks = pa.table({"fingerprint": pa.array(forgotten, pa.uint64())})
        connection.register("work_forgotten", marks)
        connection.register("work_taught", _table(taught))
        connection.register("work_sample", _table(sampled))
        for step in ("review/forget", "count/delete_documents", "review/teach", "calibrate/store"):
            scripts.run(connection, step)


def _table(rows: Sequence[Labelled]) -> pa.Table:
    schema = pa.schema({"text": pa.string(), "key": pa.string(), "weight": pa.int64()})
    records = [row._asdict() | {"key": key} for row in rows for key in [*row.keys] or (None,)]
    return pa.Table.from_pylist(records, schema)
