"""A sheet of an Excel or OpenDocument workbook."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import pyarrow as pa
import python_calamine as calamine
from lxml import etree

from hierdb.errors import InputError
from hierdb.read.columns import choose_table
from hierdb.read.expansion import check_expansion
from hierdb.read.files import InputFile
from hierdb.read.header import find_header, numbered_columns, rows_to_search
from hierdb.read.origin import Origin
from hierdb.read.rows import Request, Rows, split_rows
from hierdb.read.values import to_array

Area = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    sheets = filled_sheets(file, hidden_too=bool(request.layout.table))
    headers, faults = {}, {}
    for name, sheet in sheets.items():
        try:
            headers[name] = _header(sheet, request, f"{file.name}, sheet {name!r}")
        except InputError as error:  # which matters only on the sheet that is read
            headers[name], faults[name] = (
                (0, 0, list(request.columns) * (not request.layout.header_row)),
                error,
            )
    columns = {name: names for name, (*_, names) in headers.items()}
    if (chosen := choose_table(columns, request, file.name, "sheet")) in faults:
        raise faults[chosen]
    sheet, (above, header_row, names) = sheets[chosen], headers[chosen]
    merges = sheet.merged_cell_ranges if _has_merges(file) else _ods_merges(file, chosen)
    rows = _body(sheet, above, names, merges or [], request)
    last = rows.positions[-1] if rows.positions else 0
    blank = sorted(set(range(header_row + 1, int(last))).difference(rows.positions))
    origin = Origin(",", chosen, header_row, blank, rows.batch.num_columns)
    yield from split_rows(replace(rows, batch=origin.mark(rows.batch)))


def filled_sheets(file: InputFile, hidden_too: bool = False) -> dict[str, calamine.CalamineSheet]:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file.path) as archive:  # xls is no zip
        check_expansion(file.name, file.size, sum(part.file_size for part in archive.infolist()))
    try:
        with file.open() as stream:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=_has_merges(file))
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            if sheet.visible == calamine.SheetVisibleEnum.Visible or hidden_too
        ]
    except calamine.CalamineError as error:
        raise InputError(
            f"{file.name} is not a workbook that can be read ({error}). If it is a zip archive, "
            "unpack it. If it has a password or cells far outside its table, save it without them."
        ) from None
    return {sheet.name: sheet for sheet in sheets if sheet.height}


def _has_merges(file: InputFile) -> bool:
    return b"opendocument" not in file.head[:100]  # calamine reads none from those files


def _ods_merges(file: InputFile, sheet: str) -> list[Area]:
    """The cells that are merged downwards."""
    merges, row = [], 0

    def times(element: etree._Element, what: str) -> int:
        return int(element.get(f"{_ODS_TABLE}number-{what}", 1))

    with zipfile.ZipFile(file.path) as archive, archive.open("content.xml") as content:
        for _, element in etree.iterparse(content, tag=f"{_ODS_TABLE}table-row", recover=True):
            if next(element.iterancestors(f"{_ODS_TABLE}table")).get(f"{_ODS_TABLE}name") == sheet:
                column = 0
                for cell in element:
                    if (height := times(cell, "rows-spanned")) > 1:
                        merges.append(((row, column), (row + height - 1, column)))
                    column += times(cell, "columns-repeated")
                row += times(element, "rows-repeated")
            element.clear()
    return merges


def _header(
    sheet: calamine.CalamineSheet, request: Request, name: str
) -> tuple[int, int, list[str]]:
    """How many rows lie above the data, the header's row or 0, and the columns' names."""
    top = islice(sheet.iter_rows(), (sheet.start or (0, 0))[0] + rows_to_search(request))
    rows = {n: ["" if c == "" else str(_value(c)) for c in row] for n, row in enumerate(top, 1)}
    above, header = find_header(rows, request, name)
    return (above, 0, numbered_columns(rows.values())) if header is None else (above, above, header)


def _body(
    sheet: calamine.CalamineSheet,
    above: int,
    names: list[str],
    merges: list[Area],
    request: Request,
) -> Rows:
    rows = {
        number: row
        for number, row in islice(enumerate(sheet.iter_rows(), 1), above, None)
        if row.count("") < len(row) and any(str(cell).strip() for cell in row)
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
