"""JSON Lines, streamed, and JSON documents that hold a list of records or a dict of columns."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.limits import MAX_LINE_BYTES
from hierdb.read import memory
from hierdb.read.columns import count_wanted, plain
from hierdb.read.contents import is_code
from hierdb.read.files import InputFile, split_lines
from hierdb.read.labels import name_in
from hierdb.read.rows import Request, Rows
from hierdb.read.values import NO_COMMON_TYPE, record_columns, to_array

_CHILDREN = "children", "subcategories", "categories", "nodes", "items", "narrower"


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    # Where no value is passed through, numbers keep their spelling: the code 1.10 is not 1.1.
    number = None if request.purpose == "texts" else str
    decoder = json.JSONDecoder(parse_float=number, parse_int=number, strict=False)
    if not file.first_line:
        raise InputError(f"{file.name} is empty.")
    if _has_a_record_a_line(file):
        yield from _read_lines(file, request, decoder)
        return
    records = _find_records(_decode(decoder, file.text(), file, 1), request)
    try:
        yield from memory.read(records, request)
    except InputError as error:
        raise InputError(f"{file.name}: {str(error).removeprefix(memory.NAME + ': ')}") from None


def _has_a_record_a_line(file: InputFile) -> bool:
    with io.TextIOWrapper(file.open(), file.encoding, "replace") as stream:
        pieces = filter(str.strip, iter(lambda: stream.readline(MAX_LINE_BYTES), ""))
        first = next(pieces, "")
        if len(first) == MAX_LINE_BYTES:  # a minified document, or a line over the limit
            pairs = pairwise(chain([first], pieces))
            has_more = (one.endswith("}\n") and other.startswith("{") for one, other in pairs)
            return file.suffix in (".jsonl", ".ndjson") or any(has_more)
        second = next(pieces, None)
    try:
        return second is not None and json.loads(first, strict=False) is not None
    except ValueError, RecursionError:
        return False


def _decode(decoder: json.JSONDecoder, text: str, file: InputFile, first_line: int) -> Any:
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{file.name}, {place}: not valid JSON ({error.msg}).") from None
    except ValueError, RecursionError:
        raise InputError(f"{file.name}: a JSON value is too long or too deeply nested.") from None


def _decode_lines(decoder: json.JSONDecoder, lines: dict[int, str], file: InputFile) -> list[Any]:
    """One call for all the lines is faster; a call for each finds the faulty one."""
    with suppress(ValueError, RecursionError):
        if len(records := decoder.decode("[" + ",".join(lines.values()) + "]")) == len(lines):
            return records
    return [_decode(decoder, line, file, number) for number, line in lines.items()]


def _find_records(document: Any, request: Request) -> list[Any] | dict[str, Any]:
    """The rows or columns of a document, in the shapes that programs commonly write."""
    is_taxonomy = request.purpose == "taxonomy"
    if isinstance(document, dict) and "children" not in document:
        values = list(document.values())
        lists = [value for value in values if isinstance(value, list)]
        tables = [each for each in lists if each and all(isinstance(row, dict) for row in each)]
        if not count_wanted(document, request):
            if is_taxonomy and not tables and (len(lists) != 1 or len(values) == 1):
                return list(_keyed(document, []))
            document = (tables or lists)[0] if len(tables or lists) == 1 else document
        elif len(lists) == len(values):
            return document
        elif all(isinstance(value, dict) for value in values):  # pandas: {column: {row: value}}
            rows = dict.fromkeys(row for column in values for row in column)
            return {name: [cells.get(row) for row in rows] for name, cells in document.items()}
        elif is_taxonomy and len(tables) == 1 and "path" not in document:  # with facts about it
            document = tables[0]
    records = document if isinstance(document, list) else [document]
    is_tree = is_taxonomy and any(map(_children_key, records))
    return list(_flatten(records, [])) if is_tree else records


def _children_key(node: Any) -> str | None:
    keys = (key for key in node if plain(key) in _CHILDREN) if isinstance(node, dict) else ()
    return next((key for key in keys if isinstance(node[key], list)), None)


def _flatten(nodes: list[Any], above: list[Any]) -> Iterator[dict[str, Any]]:
    """The nodes of a tree of {"name": ..., "children": [...]}, each with its path."""
    for node in nodes:
        fields = dict(node) if isinstance(node, dict) else {"name": node}
        children = fields.pop(_children_key(fields) or "", [])
        path = [*above, name_in(fields)]
        yield fields | {"path": path}
        yield from _flatten(children, path)


def _keyed(tree: Any, above: list[str]) -> Iterator[dict[str, Any]]:
    """The nodes of a tree whose keys are its names, or of a list from codes to their names."""
    for name, below in tree.items() if isinstance(tree, dict) else ():
        if is_code(name) and isinstance(below, str | dict) and not above and name_in(below):
            yield {"code": name} | (below if isinstance(below, dict) else {"name": below})
        elif isinstance(below, str):
            yield {"path": [*above, name], "code" if is_code(below) else "description": below}
        else:
            yield {"path": [*above, name]}
            yield from _keyed(below, [*above, name])
    for item in tree if isinstance(tree, list) else ():
        yield from _keyed(item, above) if isinstance(item, dict) else [{"path": [*above, item]}]


def _read_lines(file: InputFile, request: Request, decoder: json.JSONDecoder) -> Iterator[Rows]:
    def blocks() -> Iterator[tuple[dict[str, Any], list[int]]]:
        for first, block in file.blocks():
            lines = {n: line for n, line in enumerate(split_lines(block), first) if line.strip()}
            if records := _decode_lines(decoder, lines, file):
                yield record_columns(records, request, file.name), list(lines)

    types: dict[str, pa.DataType | None] = {}
    if request.purpose == "texts":  # a first pass, so that all batches get the same columns
        for columns, _ in blocks():
            for name, values in columns.items():
                kind = to_array(values, request).type
                types[name] = _common_type(types.get(name) or kind, kind)
    for columns, numbers in blocks():
        types = types if request.purpose == "texts" else types | dict.fromkeys(columns)
        arrays = {
            name: to_array(columns.get(name, [None] * len(numbers)), request, kind)
            for name, kind in types.items()
        }
        yield Rows(pa.record_batch(arrays), numbers)


def _common_type(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    schemas = [pa.schema({"value": kind}) for kind in (one, other)]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except NO_COMMON_TYPE:
        return pa.string()
