"""Turns Python values, from memory, JSON or a workbook, into Arrow columns."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.read.labels import levels_label
from hierdb.read.rows import Request

NO_COMMON_TYPE = (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError)


def to_array(values: Any, request: Request, kind: pa.DataType | None = None) -> pa.Array:
    """A column of the values' own type, or of text where they have none in common."""
    try:
        # Arrow would take a string among lists for a list of letters.
        if kind != pa.string() and _mixes_text_and_others(values):
            raise pa.ArrowInvalid
        return pa.array(values, kind, from_pandas=True)
    except NO_COMMON_TYPE:
        return pa.array([_spelled(value, request) for value in values], pa.string())


def record_columns(records: Sequence[Any], request: Request, name: str) -> dict[str, Sequence[Any]]:
    """Columns from dicts, from (text, path) pairs, or from bare texts or paths."""
    if records and all(isinstance(record, Mapping) for record in records):
        keys = dict.fromkeys(key for record in records for key in record)
        return {str(key): [record.get(key) for record in records] for key in keys}
    if any(isinstance(record, Mapping) for record in records):
        raise InputError(f"{name}: some rows have named fields and some do not.")
    if request.purpose != "examples":
        return {"text" if request.purpose == "texts" else "path": records}
    for record in records:
        if not isinstance(record, list | tuple) or len(record) != 2:
            raise InputError(f"{name}: an example needs a text and a path, not {record!r:.60}.")
    return {"text": [text for text, _ in records], "path": [path for _, path in records]}


def _mixes_text_and_others(values: Any) -> bool:
    kinds = set(map(type, values))
    return str in kinds and bool(kinds & {list, tuple})


def _spelled(value: Any, request: Request) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) and request.purpose != "texts":
        return levels_label([_spelled(level, request) or "" for level in value])
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    is_missing = value is None or str(value) in ("nan", "NaT", "<NA>")
    return None if is_missing else str(value)
