"""What `uploads.py` runs in a process of its own: an uploaded file to rows, within the limits."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.read.columns import find_columns
from hierdb.read.expansion import check_gzip, metered
from hierdb.read.files import InputFile
from hierdb.read.formats import delimited, workbook
from hierdb.read.layout import Layout
from hierdb.read.rows import Request, Rows
from hierdb.read.sources import explaining_failures
from hierdb.server import limits


class Upload(NamedTuple):
    batches: list[pa.RecordBatch]
    sheets: list[str]
    sheet: str | None

    @property
    def rows(self) -> pa.Table:
        return pa.Table.from_batches(self.batches)


def unpack(
    file: InputFile, text: tuple[str, ...], sheet: str | None, any_sheet: bool
) -> Iterator[Upload]:
    with explaining_failures(file.name):
        check_gzip(file)
        if not file.is_workbook and file.is_binary:
            raise InputError(f"{file.name} is neither a CSV file nor a workbook.")
        sheets = list(workbook.filled_sheets(file)) if any_sheet and file.is_workbook else []
        sheet = sheet or next(iter(sheets), None)
        request = Request("texts", Layout(text=text, table=sheet), text or ("text",))
        rows = (workbook if file.is_workbook else delimited).read(file, request)
        batches = list(_within_limits(metered(rows, file, request), file.name))
    if not any_sheet:
        find_columns(batches[0].schema.names, request, file.name)
    yield Upload(batches, sheets, sheet)


def _within_limits(source: Iterator[Rows], name: str) -> Iterator[pa.RecordBatch]:
    size = count = 0
    for rows in source:
        size, count = size + rows.batch.nbytes, count + rows.batch.num_rows
        if size > limits.MAX_UNPACKED_BYTES:
            raise _too_large(name, f"{limits.MAX_UNPACKED_BYTES // limits.MB} MB unpacked")
        if count > limits.MAX_FILE_ANSWERS:
            raise _too_large(name, f"{limits.MAX_FILE_ANSWERS:,} rows")
        if rows.batch.num_columns > limits.MAX_FILE_COLUMNS:
            raise _too_large(name, f"{limits.MAX_FILE_COLUMNS:,} columns")
        yield rows.batch


def _too_large(name: str, limit: str) -> InputError:
    return InputError(f"{name} is over the limit of {limit}. Split it, or use `hierdb classify`.")
