"""CSV and TSV, with every cell kept as text.

Python's strict parser reads them. Arrow's guesses at broken quoting, and DuckDB's refuses mixed
line ends and cannot say on which line a row stands.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.errors import InputError
from hierdb.limits import MAX_COLUMNS, MAX_LINE_BYTES
from hierdb.read.columns import count_wanted
from hierdb.read.contents import share
from hierdb.read.files import InputFile
from hierdb.read.formulas import MAY_HOLD_GUARD, unguard
from hierdb.read.header import find_header, numbered_columns, rows_to_search
from hierdb.read.origin import Origin
from hierdb.read.rows import Request, Rows, text_rows

DELIMITERS = ",\t;|"
_PADDING = " \t\r\n\xa0\ufeff"


class _Dialect(NamedTuple):
    delimiter: str
    names: list[str]
    has_header: bool
    lines_above: int  # titles and the header itself
    padded: bool  # a space follows each delimiter


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    blocks = (block for _, block in file.blocks())
    start = next(blocks, "")
    dialect = _find_dialect(start, file, request)
    if not any(map(str.strip, dialect.names)):
        raise InputError(f"{file.name} is empty.")
    if len(dialect.names) > MAX_COLUMNS:
        raise InputError(f"{file.name} has over {MAX_COLUMNS:,} columns. Leave some out.")
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in chain([start], blocks))
    is_quoted = dialect.delimiter != "\t" or _quotes_are_sound(start)
    records = _records(islice(lines, dialect.lines_above, None), dialect, is_quoted, file.name)
    is_own = dialect.delimiter != "\t" or file.suffix == ".csv"  # else .csv asks for a change
    origin = Origin(dialect.delimiter if is_own else ",")
    for rows in map(_without_filler, map(_without_guards, text_rows(records, dialect.names))):
        yield replace(rows, batch=origin.mark(rows.batch))


def _find_dialect(start: str, file: InputFile, request: Request) -> _Dialect:
    """The delimiter that shows most of the wanted columns, or else gives the most even rows."""
    choices: list[tuple[tuple[float, ...], _Dialect | InputError]] = []
    for delimiter in "\t" + DELIMITERS if file.suffix in (".tsv", ".tab") else DELIMITERS:
        reader = csv.reader(io.StringIO(start[: 2**18], newline=""), delimiter=delimiter)
        written: dict[int, list[str]] = {}
        ends: dict[int, int] = {}
        for row in islice(reader, rows_to_search(request)):
            first = max(ends.values(), default=0) + 1
            written[first], ends[first] = list(map(unguard, row)), reader.line_num
        rows = {line: [cell.strip().strip('"') for cell in row] for line, row in written.items()}
        try:
            line, header = find_header(rows, request, file.name)
        except InputError as error:
            choices.append(((2, 0), error))
            continue
        body = [row for number, row in rows.items() if number > line and row]
        names = written[line] if header else numbered_columns(body)
        padded = len(names) > 1 and all(cell.startswith(" ") for cell in names[1:])
        names = header if header is not None and (padded or not header) else names
        evenness = share(len(row) == len(names) for row in body)
        rank = count_wanted(names, request), len(names) > 1, evenness, len(names)
        above = ends.get(line, line)
        choices.append((rank, _Dialect(delimiter, names, header is not None, above, padded)))
    if isinstance(best := max(choices, key=lambda choice: choice[0])[1], InputError):
        raise best
    return best


def _quotes_are_sound(start: str) -> bool:
    """Many programs write TSV with no quoting at all."""
    try:
        for _ in csv.reader(io.StringIO(start, newline=""), delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        # The block may end inside a quoted cell, but a whole file must not.
        return "end of data" in str(error) and len(start) >= 2**22
    return True


def _records(
    lines: Iterator[str], dialect: _Dialect, is_quoted: bool, name: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    reader = csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.padded,
        strict=True,
    )
    line = first = dialect.lines_above + 1
    width = len(dialect.names)
    try:
        for cells in reader:
            if len(cells) == width:
                yield line, cells
            elif width == 1 or any(map(str.strip, cells)):  # then a blank line is an empty cell
                yield line, _fit(cells or [""], dialect, f"{name}, line {line}")
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a quoted cell is not closed where it should end. "
            'Put the whole cell in quotes, and write each " inside it twice.'
        ) from None


def _fit(cells: list[str], dialect: _Dialect, place: str) -> list[str]:
    """A row may lack only columns that have no name, as after a header's trailing delimiters."""
    names = dialect.names
    if len(cells) > len(names):
        others = "the header has" if dialect.has_header else "the first rows have"
        raise InputError(
            f"{place}: {len(cells)} cells, but {others} {len(names)}. "
            f"A cell that holds {dialect.delimiter!r} must be in quotes."
        )
    if dialect.has_header and (missing := [name for name in names[len(cells) :] if name.strip()]):
        raise InputError(f"{place}: the column {missing[0]!r} is missing.")
    return cells + [""] * (len(names) - len(cells))


def _without_guards(rows: Rows) -> Rows:
    columns = rows.batch.columns
    for index, cells in enumerate(columns):
        if (guarded := pc.match_substring_regex(cells, MAY_HOLD_GUARD)).true_count:
            texts = pa.array(map(unguard, cells.filter(guarded).to_pylist()), cells.type)
            columns[index] = pc.replace_with_mask(cells, guarded, texts)
    return replace(rows, batch=pa.record_batch(columns, rows.batch.schema))


def _without_filler(rows: Rows) -> Rows:
    """Drop blank rows, and the header where joining files has repeated it.

    With a single column, either may be a text that has to keep its row.
    """
    if rows.batch.num_columns == 1:
        return rows
    header = [name.strip() for name in rows.batch.schema.names]
    filler = [*_find_rows(rows.batch, [""] * len(header)), *_find_rows(rows.batch, header)]
    return rows.take(np.delete(np.arange(len(rows.batch)), filler).tolist()) if filler else rows


def _find_rows(batch: pa.RecordBatch, cells: list[str]) -> list[int]:
    found = pa.array(np.arange(len(batch)))
    for column, cell in zip(batch.columns, cells, strict=True):
        found = found.filter(pc.equal(pc.utf8_trim(column.take(found), _PADDING), cell))
        if not len(found):
            break
    return found.to_pylist()
