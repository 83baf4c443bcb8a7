"""What the output formats share. Nothing here loads Arrow, so that printing a list starts fast."""

from __future__ import annotations

import datetime
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from hierdb.read.origin import Origin

if TYPE_CHECKING:
    import pyarrow as pa

    from hierdb.read.confinement import Caps
    from hierdb.read.files import InputFile

type Rows = Iterable[pa.RecordBatch] | pa.Table | list[dict[str, Any]]
type Original = tuple[InputFile, Caps | None]  # the file that was classified, and its limits
type Column = list[Any] | pa.Array

PAGE_ROWS = 50_000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_json_string = json.JSONEncoder(ensure_ascii=False).encode


class Target(NamedTuple):
    stream: IO[bytes]
    is_terminal: bool = False
    raw_cells: bool = False  # CSV and TSV then get no guards against formulas
    original: Original | None = None

    def write(self, text: str) -> None:
        self.stream.write(text.encode(errors="backslashreplace"))


class Page(NamedTuple):
    """Some rows, column by column: all lists or all Arrow arrays."""

    names: list[str]
    columns: list[Column]
    origin: Origin = Origin()

    @property
    def size(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def pages(rows: Rows) -> Iterator[Page]:
    if isinstance(rows, list) and rows and isinstance(rows[0], Mapping):
        names = list(dict.fromkeys(name for row in rows for name in row))
        yield Page(names, [[row.get(name) for row in rows] for name in names])
        return
    if hasattr(rows, "to_batches"):
        table: pa.Table = rows
        rows = table.to_batches(PAGE_ROWS)
        if not rows:
            yield Page(table.column_names, [column.combine_chunks() for column in table.columns])
    batch: pa.RecordBatch
    for batch in rows:
        yield Page(batch.schema.names, batch.columns, Origin.of(batch.schema))


def values(column: Column) -> list[Any]:
    if isinstance(column, list):
        return column
    import pyarrow as pa

    kind = column.type
    if pa.types.is_float32(kind):  # so that 0.1 does not become 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_map(kind):
        return [None if pairs is None else _mapping(pairs) for pairs in column.to_pylist()]
    try:
        return column.to_pylist()
    except ValueError, OverflowError:  # nanoseconds, or a year that Python cannot hold
        return column.cast(pa.string()).to_pylist()


def is_plain(column: pa.Array) -> bool:
    """Whether it holds text or numbers, which Arrow and DuckDB spell as `as_text` does."""
    import pyarrow as pa

    kinds = pa.string(), pa.large_string(), pa.float32(), pa.float64()
    return column.type in kinds or pa.types.is_integer(column.type)


def _mapping(pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
    return {str(key): value for key, value in pairs}


def distinct(names: Sequence[str]) -> list[str]:
    """Names for the formats in which a repeated one would hide a column."""
    taken, result = set(names), {}
    for name in names:
        new_name, number = name, 1
        while new_name in result or (number > 1 and new_name in taken):
            number += 1
            new_name = f"{name}_{number}"
        result[new_name] = name
    return list(result)


def as_text(value: Any) -> str:
    """A value as one cell: nothing for null, ISO 8601 for dates, JSON for nested values."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | Mapping):
        return as_json(value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def as_json(value: Any) -> str:
    """Unlike `json.dumps`, this keeps every digit of a decimal and writes null for NaN."""
    if isinstance(value, str | bool) or value is None:
        return _json_string(value)
    if isinstance(value, int | float | Decimal):
        return as_text(value) if isinstance(value, int) or math.isfinite(value) else "null"
    if isinstance(value, Mapping):
        fields = (f"{_json_string(as_text(key))}: {as_json(item)}" for key, item in value.items())
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_json, value)) + "]"
    if hasattr(value, "tolist"):  # NumPy
        return as_json(value.tolist())
    return _json_string(as_text(value))


def escape_controls(text: str, keep: str = "") -> str:
    """Spell out the characters that would move a terminal's cursor or reorder its line."""

    def spelled(match: re.Match[str]) -> str:
        return match[0] if match[0] in keep else json.dumps(match[0])[1:-1]

    return text if text.isprintable() else _CONTROLS.sub(spelled, text)
