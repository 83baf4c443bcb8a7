"""What passes between the formats and their three users: a request goes in, rows come out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from hierdb.read.layout import Layout

BATCH_ROWS = 50_000
BATCH_BYTES = 32 * 2**20
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


@dataclass(frozen=True)
class Request:
    """Why a source is read, and the column names by which its header can be recognised."""

    purpose: Literal["examples", "texts", "taxonomy"]
    layout: Layout
    columns: tuple[str, ...]
    language: str = "english"  # chooses among a SKOS concept's names


@dataclass(frozen=True)
class Rows:
    """A batch of a source's rows, and where a person finds each of them."""

    batch: pa.RecordBatch
    positions: Sequence[int | str]
    unit: str = "line"

    def place(self, index: int) -> str:
        return f"{self.unit} {self.positions[index]}"

    def take(self, indices: list[int]) -> Rows:
        batch = self.batch.take(pa.array(indices, pa.int64()))
        return Rows(batch, [self.positions[index] for index in indices], self.unit)


def spelled_bytes(batch: pa.RecordBatch) -> int:
    """A batch's size once each row has its own copy of the text that a dictionary shares."""
    return sum(map(_spelled_bytes, batch.columns))


def _spelled_bytes(column: pa.Array) -> int:
    kind = column.type
    if pa.types.is_dictionary(kind) and kind.value_type in _TEXT_TYPES:
        lengths = pc.binary_length(column.dictionary).take(column.indices)
        return column.indices.nbytes + pc.sum(lengths, min_count=0).as_py()
    if isinstance(column, pa.StructArray):
        return sum(map(_spelled_bytes, column.flatten()))
    if isinstance(column, pa.MapArray):
        column = column.cast(pa.list_(kind.field(0)))
    if isinstance(column, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _spelled_bytes(column.flatten())
    return column.nbytes


def split_rows(rows: Rows) -> Iterator[Rows]:
    """The same rows in batches of a bounded size; at least one."""
    size = len(rows.batch)
    step = min(BATCH_ROWS, max(1, size * BATCH_BYTES // max(1, spelled_bytes(rows.batch))))
    for start in range(0, max(1, size), step):
        part = slice(start, start + step)
        yield Rows(rows.batch[part], rows.positions[part], rows.unit)


def numbered(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, unit: str = "row"
) -> Iterator[Rows]:
    """The rows of a table, numbered from 1; at least one batch."""
    first = 1
    for batch in filter(len, batches):
        yield from split_rows(Rows(batch, range(first, first + len(batch)), unit))
        first += len(batch)
    if first == 1:
        yield Rows(pa.RecordBatch.from_pylist([], schema), (), unit)


def text_rows(
    records: Iterable[tuple[int | str, Sequence[str]]], names: Sequence[str], unit: str = "line"
) -> Iterator[Rows]:
    """Batches of (position, cells) records; at least one. Cells past the names are left out."""
    positions: list[int | str] = []
    held: list[Sequence[str]] = []
    size = 0
    for position, cells in records:
        if len(held) == BATCH_ROWS or size >= BATCH_BYTES:
            yield Rows(_text_batch(held, names), positions, unit)
            positions, held, size = [], [], 0
        positions.append(position)
        held.append(cells)
        size += len("".join(cells)) + 8 * len(cells)
    yield Rows(_text_batch(held, names), positions, unit)


def labelled_rows(lines: Iterable[tuple[int, str, list[str]]], request: Request) -> Iterator[Rows]:
    """Rows from (line, text, labels): an example for each label, but one text to classify."""
    if request.purpose == "texts":
        records = ((line, [text, " ".join(labels)]) for line, text, labels in lines)
    else:
        records = ((line, [text, path]) for line, text, labels in lines for path in labels or [""])
    return text_rows(records, ["text", "path"])


def _text_batch(records: list[Sequence[str]], names: Sequence[str]) -> pa.RecordBatch:
    columns = [[record[index] for record in records] for index in range(len(names))]
    return pa.record_batch([pa.array(cells, pa.string()) for cells in columns], list(names))
