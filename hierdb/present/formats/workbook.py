"""Excel workbooks. Text is always written as text, never as a formula or a link."""

import datetime
import math
import tempfile
import zipfile
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import xlsxwriter

from hierdb.errors import UsageError
from hierdb.present.formats.cells import Page, Target, as_text, values
from hierdb.read.confinement import confined
from hierdb.read.files import InputFile

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
EXACT_DIGITS = 15
_DATE_FORMATS = {datetime.date: "yyyy-mm-dd", datetime.datetime: "yyyy-mm-dd hh:mm:ss"}


def write(pages: Iterable[Page], target: Target) -> None:
    if target.original and _is_xlsx(target.original[0]):
        from hierdb.present.formats.own_workbook import answers_by_row, with_answers

        file, caps = target.original
        (whole,) = confined(with_answers, file, *answers_by_row(pages), caps=caps)
        target.stream.write(whole)
        return
    with tempfile.TemporaryDirectory(prefix="hierdb-") as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(target.stream, options) as book:
            _fill(book, pages)


def _is_xlsx(file: InputFile) -> bool:
    if not (file.is_workbook and zipfile.is_zipfile(file.path)):
        return False
    with zipfile.ZipFile(file.path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _fill(book: xlsxwriter.Workbook, pages: Iterable[Page]) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    formats = {kind: book.add_format({"num_format": form}) for kind, form in _DATE_FORMATS.items()}
    row = 0
    for page in pages:
        if len(page.names) > MAX_COLUMNS:
            raise _too_large(f"more than {MAX_COLUMNS:,} columns")
        if max(row, 1) + page.size > MAX_ROWS:
            raise _too_large(f"more than {MAX_ROWS:,} rows")
        records: list[Any] = list(zip(*map(values, page.columns), strict=True))
        if row == 0:
            sheet.set_column(0, max(0, len(page.names) - 1), 20)
            records.insert(0, page.names)
        for record in records:
            for column, value in enumerate(record):
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif _is_exact_number(value):
                    sheet.write_number(row, column, value)
                elif type(value) in formats and _is_excel_date(value):
                    sheet.write_datetime(row, column, value, formats[type(value)])
                elif len(text := as_text(value)) > MAX_CELL_CHARACTERS:
                    place = f"row {row + 1}, column {page.names[column][:60]!r}"
                    raise _too_large(f"a cell of over {MAX_CELL_CHARACTERS:,} characters ({place})")
                elif text.startswith("<r>") and text.endswith("</r>"):
                    # XlsxWriter would copy this into the sheet as XML, unescaped.
                    sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
                elif text:
                    sheet.write_string(row, column, text)
            row += 1


def _is_exact_number(value: Any) -> bool:
    """Excel would round a long id, so that is written as text."""
    if isinstance(value, int | Decimal):
        return math.isfinite(value) and len(Decimal(value).as_tuple().digits) <= EXACT_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _is_excel_date(value: datetime.date) -> bool:
    return value.year > 1900 and getattr(value, "tzinfo", None) is None


def _too_large(what: str) -> UsageError:
    return UsageError(f"Excel cannot hold {what}. Write a .csv or .parquet file instead.")
