"""CSV and TSV, with every cell kept as text.

Arrow's parser is fast, but it guesses at broken quoting and knows no line numbers. It gets only
the blocks in which every line is one well-formed row; Python's strict parser reads the others.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hierdb.errors import InputError
from hierdb.limits import MAX_LINE_BYTES
from hierdb.read.columns import HEADER_SEARCH_ROWS, count_wanted, find_header
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, split_rows, text_rows

DELIMITERS = ",\t;|"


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
    if dialect.delimiter == "\t" and '"' in start and not _quotes_are_sound(start, dialect):
        dialect = replace(dialect, quoted=False)  # many programs write TSV with no quoting at all
    body = io.StringIO(start, newline="")
    for _ in range(dialect.header_lines):
        body.readline()
    blocks = chain([(dialect.header_lines + 1, body.read())], blocks)
    for first, block in blocks:
        if rows := _parse_regular(block, first, dialect):
            yield from split_rows(rows)
        else:
            yield from text_rows(_parse(block, first, blocks, dialect, file), dialect.header)


def _find_dialect(start: str, file: InputFile, request: Request) -> _Dialect:
    """The delimiter that shows most of the wanted columns, or else gives the most even rows."""
    choices = []
    for delimiter in "\t" + DELIMITERS if file.suffix in (".tsv", ".tab") else DELIMITERS:
        reader = csv.reader(io.StringIO(start[: 2**18], newline=""), delimiter=delimiter)
        sample = [(row, reader.line_num) for _, row in zip(range(HEADER_SEARCH_ROWS), reader)]  # noqa: B905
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
        cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"\r\n{mark}][^\r\n{mark}]*|)'
        if not pc.match_substring_regex(block, rf"^{cell}(?:[{mark}\r\n]{cell})*$").as_py():
            return None
    numbers = [str(index) for index in range(len(dialect.header))]
    with suppress(pa.ArrowInvalid):
        encoded = block.encode()
        table = pyarrow.csv.read_csv(
            pa.py_buffer(encoded),
            pyarrow.csv.ReadOptions(
                column_names=numbers, block_size=len(encoded) + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quoted and '"',
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(numbers, pa.string())),
        )
        batch = table.combine_chunks().to_batches()[0].rename_columns(dialect.header)
        if len(numbers) == 1 or not _has_empty_row(batch):
            return Rows(batch, range(first, first + len(batch)))
    return None


def _has_empty_row(batch: pa.RecordBatch) -> bool:
    for index in range(batch.num_columns):
        batch = batch.filter(pc.equal(pc.utf8_trim_whitespace(batch.column(index)), ""))
    return len(batch) > 0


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
    if missing := [name for name in header[len(cells) :] if name.strip()]:
        raise InputError(f"{place}: the column {missing[0]!r} is missing.")
    return cells + [""] * (len(header) - len(cells))
