"""A sheet of an Excel or OpenDocument workbook."""

import datetime
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import python_calamine as calamine

from hierdb.errors import InputError
from hierdb.read.columns import HEADER_SEARCH_ROWS, choose_table, find_header
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, split_rows
from hierdb.read.values import to_array

Area = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    has_merges = b"opendocument" not in file.head[:100]  # calamine reads none from those files
    try:
        with file.open() as stream:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=has_merges)
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            if sheet.visible == calamine.SheetVisibleEnum.Visible or request.layout.table
        }
    except calamine.CalamineError as error:
        raise InputError(
            f"{file.name} is not a workbook that can be read ({error}). If it is a zip archive, "
            "unpack it; if it has a password, save it without one."
        ) from None
    headers = {name: _header(sheet, request) for name, sheet in sheets.items() if sheet.height}
    chosen = choose_table(
        {n: names for n, (_, names) in headers.items()}, request, file.name, "sheet"
    )
    merges = sheets[chosen].merged_cell_ranges if has_merges else []
    yield from split_rows(_body(sheets[chosen], *headers[chosen], merges, request))


def _header(sheet: calamine.CalamineSheet, request: Request) -> tuple[int, list[str]]:
    """The header's index among the sheet's rows, and its cells."""
    top = islice(sheet.iter_rows(), (sheet.start or (0, 0))[0] + HEADER_SEARCH_ROWS)
    rows = [["" if cell == "" else str(_value(cell)) for cell in row] for row in top]
    index = find_header(rows, request)
    return index, rows[index] if rows else []


def _body(
    sheet: calamine.CalamineSheet,
    header: int,
    names: list[str],
    merges: list[Area],
    request: Request,
) -> Rows:
    rows = {
        number: row
        for number, row in islice(enumerate(sheet.iter_rows(), 1), header + 1, None)
        if any(str(cell).strip() for cell in row)
    }
    left = (sheet.start or (0, 0))[1]
    for (top, column), (bottom, _) in merges:  # a cell merged downwards belongs to each of its rows
        if top + 1 in rows and 0 <= column - left < len(names):
            for number in filter(rows.__contains__, range(top + 2, bottom + 2)):
                rows[number][column - left] = rows[top + 1][column - left]
    columns = [[_value(row[index]) for row in rows.values()] for index in range(len(names))]
    used = [i for i, name in enumerate(names) if name or any(v is not None for v in columns[i])]
    arrays = [to_array(_with_one_kind_of_date(columns[index]), request) for index in used]
    return Rows(pa.record_batch(arrays, [names[index] for index in used]), list(rows), "row")


def _value(cell: Any) -> Any:
    """A workbook stores every number as a float, and an empty cell reads as empty text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell


def _with_one_kind_of_date(cells: list[Any]) -> list[Any]:
    """Midnight reads as a bare date, after which Arrow would drop the other cells' times."""
    if not any(isinstance(cell, datetime.datetime) for cell in cells):
        return cells
    return [
        datetime.datetime.combine(cell, datetime.time()) if type(cell) is datetime.date else cell
        for cell in cells
    ]
