"""What `uploads.py` runs in a process of its own: an uploaded file to rows, within the limits."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.formats import format_of, read_as, workbook
from hierdb.read.guessing import located
from hierdb.read.layout import Layout
from hierdb.read.rows import Rows
from hierdb.read.sources import explaining_failures
from hierdb.read.texts import texts_request
from hierdb.server import limits

READ_OTHER_FILES = "database", "curlie"
"""A DuckDB file's views could read any of the server's."""


class Upload(NamedTuple):
    batches: list[pa.RecordBatch]
    sheets: list[str]
    sheet: str | None

    @property
    def rows(self) -> pa.Table:
        return pa.Table.from_batches(self.batches)


def unpack(file: InputFile, layout: Layout, any_sheet: bool) -> Iterator[Upload]:
    with explaining_failures(file.name):
        if (module := format_of(file, texts_request(layout))) in READ_OTHER_FILES:
            raise InputError(f"{file.name} is neither a CSV file nor a workbook.")
        sheets = list(workbook.filled_sheets(file)) if any_sheet and file.is_workbook else []
        layout = replace(layout, table=layout.table or next(iter(sheets), None))
        request = texts_request(layout)
        batches = list(_within_limits(read_as(file, request, module), file.name))
    if not any_sheet:
        located(Rows(batches[0], ()), request, file.name)
    yield Upload(batches, sheets, layout.table)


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
