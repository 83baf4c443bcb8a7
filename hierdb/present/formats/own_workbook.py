"""Answers written into the workbook that their texts came from, in columns of their own."""

import io
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import count
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from hierdb.errors import InputError
from hierdb.limits import MAX_COLUMNS
from hierdb.present.formats.cells import Page, values
from hierdb.read.files import InputFile
from hierdb.read.origin import Origin
from hierdb.score.engine import STATUS_COLUMNS

WIDEST = 60
Row = dict[str, Any]


def answers_by_row(pages: Iterable[Page]) -> tuple[Origin, list[Row]]:
    """A row cannot be repeated there, so a further rank gets further columns, as `category 2`."""
    rows: list[Row] = []
    for page in pages:
        origin = page.origin
        names, columns = page.names[origin.columns :], page.columns[origin.columns :]
        for cells in zip(*map(values, columns), strict=True):
            (_, rank), *others = answer = list(zip(names, cells, strict=True))
            if rank == 1:
                rows.append(dict(answer))
            else:
                rows[-1] |= {
                    f"{n} {rank}": cell for n, cell in others if not n.endswith(STATUS_COLUMNS)
                }
    return origin, rows


def with_answers(file: InputFile, origin: Origin, rows: list[Row]) -> Iterator[bytes]:
    """The whole workbook. Opening one can take any amount of memory, so this runs confined."""
    try:
        with file.open() as stream:
            book = openpyxl.load_workbook(stream, rich_text=True)
    except MemoryError:
        raise
    except Exception as error:  # openpyxl is stricter than the reader, and raises what comes
        raise InputError(
            f"{file.name} cannot be written back ({error}). Write a .csv file instead."
        ) from None
    sheet = book[str(origin.sheet)]
    names, last = list(dict.fromkeys(name for row in rows for name in row)), _last_column(sheet)
    if last + len(names) > MAX_COLUMNS:
        raise InputError(f"{file.name} has no room for more columns. Write a .csv file instead.")
    blank = set(origin.blank_rows)
    numbers = (number for number in count(origin.header_row + 1) if number not in blank)
    placed = list(zip(numbers, rows, strict=False))
    _free_columns(sheet, last)
    for column, name in enumerate(names, last + 1):
        if origin.header_row:
            _put(sheet, origin.header_row, column, name)
            sheet.cell(origin.header_row, column)._style = copy(
                sheet.cell(origin.header_row, last)._style
            )
        for number, row in placed:
            _put(sheet, number, column, row.get(name))
        width = max(len(str(cell)) for cell in (name, *(row.get(name) for row in rows[:1000])))
        sheet.column_dimensions[get_column_letter(column)].width = min(WIDEST, width + 2)
    book.calculation.fullCalcOnLoad = True  # formulas are saved without their results
    book.save(saved := io.BytesIO())
    yield saved.getvalue()


def _last_column(sheet: Worksheet) -> int:
    """That holds anything. Whole rows are often formatted, so `max_column` says too much."""
    filled = (column for (_, column), cell in sheet._cells.items() if cell.value is not None)
    return max((*filled, *(area.max_col for area in sheet.merged_cells.ranges)))


def _free_columns(sheet: Worksheet, last: int) -> None:
    """The unused columns may be hidden, or be one group with a used one."""
    for letter, group in list(sheet.column_dimensions.items()):
        if (group.min or 0) > last:
            del sheet.column_dimensions[letter]
        elif group.max:
            group.max = min(group.max, last)


def _put(sheet: Worksheet, row: int, column: int, value: Any) -> None:
    cell = sheet.cell(row, column, value)
    if isinstance(value, str):
        cell.data_type = "s"  # even if it starts with =
