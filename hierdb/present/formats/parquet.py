"""Parquet, with the columns' own types."""

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.parquet as pq

from hierdb.errors import UsageError
from hierdb.present.formats.cells import Column, Page, Target, as_text, distinct


def write(pages: Iterator[Page], target: Target) -> None:
    batches = (pa.record_batch(list(map(_typed, p.columns)), distinct(p.names)) for p in pages)
    first = next(batches, pa.record_batch({}))
    try:
        with pq.ParquetWriter(target.stream, first.schema, compression="zstd") as writer:
            for batch in chain([first], batches):
                writer.write_batch(batch.cast(first.schema))
    except pa.ArrowNotImplementedError as error:
        raise UsageError(f"Parquet cannot hold these columns; write JSON. {error}") from None


def _typed(column: Column) -> pa.Array:
    if not isinstance(column, list):
        return column
    try:
        return pa.array(column)
    except pa.ArrowException, OverflowError:  # values of several types
        return pa.array([None if value is None else as_text(value) for value in column])
