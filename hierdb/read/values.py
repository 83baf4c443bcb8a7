"""Turns Python values, from memory, JSON or a workbook, into Arrow columns."""

import datetime
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from itertools import chain
from numbers import Number
from typing import Any

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.read.labels import levels_label
from hierdb.read.rows import Request

SPARSE_CELLS = 20_000_000
NO_COMMON_TYPE = (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError)
# Arrow would convert one of these into another: text into a list of letters, true into 1.0.
_FAMILIES = (bool, Number, str, list | tuple, datetime.datetime, datetime.date, object)


def to_array(values: Any, request: Request, kind: pa.DataType | None = None) -> pa.Array:
    """A column of the values' own type, or of text where they have none in common."""
    with suppress(*NO_COMMON_TYPE, RecursionError):
        if kind == pa.string() or not (_is_mixed(values) or _holds_sparse(values, len(values))):
            return pa.array(values, kind, from_pandas=True)
    return pa.array([_spelled(value, request) for value in values], pa.string())


def record_columns(records: Sequence[Any], request: Request, name: str) -> dict[str, Sequence[Any]]:
    """Columns from dicts, from (text, path) pairs, or from bare texts or paths."""
    are_mappings = {issubclass(kind, Mapping) for kind in set(map(type, records))}
    if are_mappings == {True}:
        keys = dict.fromkeys(chain.from_iterable(records))
        if _is_sparse(records, keys, len(records)):
            raise InputError(
                f"{name}: the records have {len(keys):,} different fields, and few in common. "
                "Give them the same fields, such as 'id' and 'text'."
            )
        return {str(key): [record.get(key) for record in records] for key in keys}
    if True in are_mappings:
        raise InputError(f"{name}: some rows have named fields and some do not.")
    if request.purpose != "examples":
        return {"text" if request.purpose == "texts" else "path": records}
    for record in records:
        if not isinstance(record, list | tuple) or len(record) != 2:
            raise InputError(f"{name}: an example needs a text and a path, not {record!r:.60}.")
    return {"text": [text for text, _ in records], "path": [path for _, path in records]}


def _is_sparse(records: Sequence[Any], keys: Sized, rows: int) -> bool:
    """Each row gets a cell for each field that any has, so fields by the thousand fill memory."""
    cells = len(keys) * rows
    return cells > SPARSE_CELLS and cells > 100 * sum(map(len, records))


def _holds_sparse(values: Any, rows: int) -> bool:
    first = next((value for value in values if value is not None), None)
    if isinstance(first, list):
        items = [item for value in values if isinstance(value, list) for item in value]
        return _holds_sparse(items, len(items))
    if not isinstance(first, dict):
        return False
    records = [value for value in values if isinstance(value, dict)]
    fields = defaultdict(list)
    for key, item in chain.from_iterable(map(dict.items, records)):
        fields[key].append(item)
    return _is_sparse(records, fields, rows) or any(_holds_sparse(f, rows) for f in fields.values())


def _is_mixed(values: Any) -> bool:
    if getattr(values, "dtype", "object") != "object":
        return False
    if len(_families(values)) < 2:
        return False
    return len(_families(value for value in values if not _is_missing(value))) > 1


def _families(values: Iterable[Any]) -> set[Any]:
    kinds = set(map(type, values)) - {type(None)}
    return {next(family for family in _FAMILIES if issubclass(kind, family)) for kind in kinds}


def _is_missing(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>"))


def _spelled(value: Any, request: Request) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) and request.purpose != "texts":
        return levels_label([_spelled(level, request) or "" for level in value])
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if _is_missing(value) else str(value)
