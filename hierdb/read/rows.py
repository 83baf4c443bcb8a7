"""What passes between the formats and their three users: a request goes in, rows come out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

import pyarrow as pa

from hierdb.read.layout import Layout

BATCH_ROWS = 50_000
BATCH_BYTES = 32 * 2**20

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """Why a source is read, and the column names by which its header can be recognised."""

    purpose: Literal["examples", "texts", "taxonomy"]
    layout: Layout
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Rows:
    """A batch of a source's rows, and where a person finds each of them."""

    batch: pa.RecordBatch
    positions: Sequence[int | str]
    unit: str = "line"

    def place(self, index: int) -> str:
        return f"{self.unit} {self.positions[index]}"


def numbered(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[Rows]:
    """Number the rows of a typed table from 1, in batches of a bounded size; at least one."""
    first = 1
    for batch in batches:
        step = min(BATCH_ROWS, max(1, len(batch) * BATCH_BYTES // max(1, batch.nbytes)))
        for start in range(0, len(batch), step):
            part = batch.slice(start, step)
            yield Rows(part, range(first, first + len(part)), "row")
            first += len(part)
    if first == 1:
        yield Rows(pa.RecordBatch.from_pylist([], schema), (), "row")


def chunks(items: Iterable[T], size: int = BATCH_ROWS) -> Iterator[list[T]]:
    """Lists of up to `size` items; at least one, so that an empty source still has columns."""
    remaining = iter(items)
    yield list(islice(remaining, size))
    while chunk := list(islice(remaining, size)):
        yield chunk


def text_batch(records: Sequence[Sequence[str | None]], names: Sequence[str]) -> pa.RecordBatch:
    columns = [[record[index] for record in records] for index in range(len(names))]
    return pa.record_batch([pa.array(cells, pa.string()) for cells in columns], list(names))
