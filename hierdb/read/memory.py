"""Tables, columns and lists that are already in memory."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from io import IOBase
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.read.layout import Source
from hierdb.read.rows import BATCH_ROWS, Request, Rows, numbered
from hierdb.read.values import record_columns, to_array

NAME = "the input"


def read(source: Source, request: Request) -> Iterator[Rows]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.DataFrame):
        named_index = [n for n in source.index.names if n is not None and n not in source.columns]
        frame = source.reset_index(named_index) if named_index else source
        return _columns(list(frame.items()), request)
    if isinstance(source, Mapping):
        return _columns(list(source.items()), request)
    if hasattr(source, "__arrow_c_stream__") or isinstance(source, pa.Array):
        return _arrow(source, request)
    if isinstance(source, Iterable) and not isinstance(source, bytes | IOBase):
        return _records(source, request)
    raise InputError(f"Expected a file's path, a table or a list, not {type(source).__name__}.")


def _arrow(source: Source, request: Request) -> Iterator[Rows]:
    if isinstance(source, pa.Table):
        return _table(source)
    if not isinstance(source, pa.Array | pa.ChunkedArray) and not hasattr(type(source), "dtype"):
        reader = pa.RecordBatchReader.from_stream(source)
        return numbered(reader, reader.schema)
    if request.purpose == "examples":
        raise InputError("Examples need a text and a path each; this is a single column.")
    return _columns([("text" if request.purpose == "texts" else "path", source)], request)


def _columns(columns: list[tuple[Any, Any]], request: Request) -> Iterator[Rows]:
    arrays = [_column(name, values, request) for name, values in columns]
    if len({len(array) for array in arrays}) > 1:
        raise InputError(f"{NAME}: the columns differ in length.")
    return _table(pa.table(arrays, [str(name) for name, _ in columns]))


def _table(table: pa.Table) -> Iterator[Rows]:
    if any(array.num_chunks > 1 + len(table) // 1000 for array in table.columns):
        table = table.combine_chunks()
    return numbered(table.to_batches(BATCH_ROWS), table.schema)


def _column(name: Any, values: Any, request: Request) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{NAME}: {name!r} is not a column of values.")
    if hasattr(values, "to_arrow"):  # Polars
        return values.to_arrow()
    return to_array(values if hasattr(values, "dtype") else list(values), request)


def _records(source: Iterable[Any], request: Request) -> Iterator[Rows]:
    items = iter(source)
    parts = iter(lambda: list(islice(items, BATCH_ROWS)), [])
    first = next(parts, [])
    if request.purpose == "texts" and not any(isinstance(item, Mapping) for item in first[:1]):
        texts = (_texts(part, request) for part in chain([first], parts))
        return numbered(texts, pa.schema({"text": pa.string()}))
    records = list(chain(first, *parts))  # a column's type depends on all of its values
    return _columns(list(record_columns(records, request, NAME).items()), request)


def _texts(texts: list[Any], request: Request) -> pa.RecordBatch:
    return pa.record_batch([to_array(texts, request, pa.string())], ["text"])
