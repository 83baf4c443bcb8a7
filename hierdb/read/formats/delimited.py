"""CSV and TSV, with every cell kept as text.

Arrow's parser is fast, but it guesses at broken quoting and cannot name a faulty line. It gets only
the blocks that are whole, well-formed rows; Python's strict parser reads the others.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hierdb.errors import InputError
from hierdb.limits import MAX_COLUMNS, MAX_LINE_BYTES
from hierdb.read.columns import HEADER_SEARCH_ROWS, count_wanted, find_header
from hierdb.read.files import InputFile, count_lines
from hierdb.read.formulas import MAY_HOLD_GUARD, unguard
from hierdb.read.rows import Request, Rows, split_rows, text_rows

DELIMITERS = ",\t;|"
_PADDING = " \t\r\n\xa0\ufeff"


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    header: list[str]
    header_lines: int  # titles and the header itself
    quoted: bool = True
    padded: bool = False  # a space follows each delimiter


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    blocks = file.blocks()
    _, start = next(blocks, (1, ""))
    dialect = _find_dialect(start, file, request)
    if not any(map(str.strip, dialect.header)):
        raise InputError(f"{file.name} is empty.")
    if len(dialect.header) > MAX_COLUMNS:
        raise InputError(f"{file.name} has over {MAX_COLUMNS:,} columns. Leave some out.")
    if dialect.delimiter == "\t" and '"' in start and not _quotes_are_sound(start, dialect):
        dialect = replace(dialect, quoted=False)  # many programs write TSV with no quoting at all
    body = io.StringIO(start, newline="")
    for _ in range(dialect.header_lines):
        body.readline()
    blocks = chain([(dialect.header_lines + 1, body.read())], blocks)
    for first, block in blocks:
        if regular := _parse_regular(block, first, dialect):
            batches = split_rows(regular)
        else:
            batches = text_rows(_parse(block, first, blocks, dialect, file), dialect.header)
        if not regular or re.search(MAY_HOLD_GUARD, block):
            batches = map(_without_guards, batches)
        yield from map(_without_filler, batches)


def _find_dialect(start: str, file: InputFile, request: Request) -> _Dialect:
    """The delimiter that shows most of the wanted columns, or else gives the most even rows."""
    choices = []
    for delimiter in "\t" + DELIMITERS if file.suffix in (".tsv", ".tab") else DELIMITERS:
        reader = csv.reader(io.StringIO(start[: 2**18], newline=""), delimiter=delimiter)
        top = islice(reader, HEADER_SEARCH_ROWS)
        sample = [(list(map(unguard, row)), reader.line_num) for row in top]
        rows = [[cell.strip().strip('"') for cell in row] for row, _ in sample]
        index = find_header(rows, request)
        header, lines = sample[index] if sample else ([], 0)
        padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        dialect = _Dialect(delimiter, rows[index] if padded else header, lines, padded=padded)
        is_even = all(len(row) == len(header) for row in rows[index:-1] if row)
        wanted = count_wanted(rows[index], request) if rows else 0
        choices.append(((wanted, len(header) > 1, is_even), dialect))
    return max(choices, key=lambda choice: choice[0])[1]


def _quotes_are_sound(start: str, dialect: _Dialect) -> bool:
    try:
        for _ in csv.reader(io.StringIO(start, newline=""), delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        # The block may end inside a quoted cell, but a whole file must not.
        return "end of data" in str(error) and len(start) >= 2**22
    return True


def _parse_regular(block: str, first: int, dialect: _Dialect) -> Rows | None:
    if dialect.padded or not block or block.startswith("\ufeff"):
        return None
    if dialect.quoted and '"' in block:
        mark = re.escape(dialect.delimiter).replace("\\\t", r"\t")
        cell = rf'(?:"(?:[^"\r]|""|\r\n)*"|[^"\r\n{mark}][^\r\n{mark}]*|)'
        if not pc.match_substring_regex(block, rf"^{cell}(?:[{mark}\r\n]{cell})*$").as_py():
            return None
    numbers = [str(index) for index in range(len(dialect.header))]
    encoded = block.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(encoded),
            pyarrow.csv.ReadOptions(
                column_names=numbers, block_size=len(encoded) + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quoted and '"',
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(numbers, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    batch = table.combine_chunks().to_batches()[0].rename_columns(dialect.header)
    if count_lines(block[:-1].removesuffix("\r")) < len(batch):
        return Rows(batch, range(first, first + len(batch)))
    heights = 1 + sum(np.asarray(pc.count_substring(cells, "\n")) for cells in batch.columns)
    return Rows(batch, (first + np.cumsum(heights) - heights).tolist())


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


def _parse(
    block: str, first: int, later: Iterator[tuple[int, str]], dialect: _Dialect, file: InputFile
) -> Iterator[tuple[int, list[str]]]:
    """Parse a block row by row, and the next one too if a quoted cell runs on into it."""
    line = first  # where the row being read starts

    def lines() -> Iterator[str]:
        yield from io.StringIO(block, newline="")
        while line < first + reader.line_num and (following := next(later, None)):
            yield from io.StringIO(following[1], newline="")

    reader = csv.reader(
        lines(),
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.padded,
        strict=True,
    )
    width = len(dialect.header)
    try:
        for cells in reader:
            if width == 1 or any(map(str.strip, cells)):
                cells = cells or [""]  # with one column, a blank line is an empty cell
                if len(cells) != width:
                    cells = _fit(cells, dialect, f"{file.name}, line {line}")
                yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            f"{file.name}, line {line}: a quoted cell is not closed where it should end. "
            'Put the whole cell in quotes, and write each " inside it twice.'
        ) from None


def _fit(cells: list[str], dialect: _Dialect, place: str) -> list[str]:
    """A row may lack only the nameless columns that a header's trailing delimiters make."""
    header = dialect.header
    if len(cells) > len(header):
        raise InputError(
            f"{place}: {len(cells)} cells, but the header has {len(header)}. "
            f"A cell that holds {dialect.delimiter!r} must be in quotes."
        )
    if missing := list(filter(str.strip, filter(None, header[len(cells) :]))):
        raise InputError(f"{place}: the column {missing[0]!r} is missing.")
    return cells + [""] * (len(header) - len(cells))
