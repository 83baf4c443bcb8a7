"""The process that `uploads.py` starts: a job on stdin, rows to an Arrow file, a JSON outcome."""

import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import python_calamine as calamine

from hierdb.errors import HierDBError, InputError
from hierdb.read.columns import find_columns
from hierdb.read.files import InputFile
from hierdb.read.formats import delimited, workbook
from hierdb.read.layout import Layout
from hierdb.read.rows import Request, Rows
from hierdb.server import limits


def unpack(upload: Path, target: Path, job: dict[str, Any]) -> dict[str, Any]:
    file = InputFile(upload, job["name"], job["encoding"])
    sheets = _sheets(file) if job["is_workbook"] else []
    sheet = job["table"] or (sheets[0] if sheets and job["any_sheet"] else None)
    if not job["is_workbook"] and file.is_binary:
        raise InputError(f"{file.name} is neither a CSV file nor a workbook.")
    layout = Layout(text=tuple(job["text"]), table=sheet)
    request = Request("texts", layout, layout.text or ("text",))
    reader = workbook if job["is_workbook"] else delimited
    rows = pa.Table.from_batches(_within_limits(reader.read(file, request), file.name))
    if not job["any_sheet"]:
        find_columns(rows.column_names, request, file.name)
    with pa.ipc.new_stream(target, rows.schema) as writer:
        writer.write_table(rows)
    return {"sheets": sheets, "sheet": sheet}


def _sheets(file: InputFile) -> list[str]:
    """The visible sheets that hold something. The reader has the message for a broken workbook."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file.path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), file.name)
    with suppress(calamine.CalamineError), file.open() as stream:
        book = calamine.CalamineWorkbook.from_filelike(stream)
        return [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            if book.get_sheet_by_name(sheet.name, load_merged_cells=False).height
        ]
    return []


def _within_limits(source: Iterator[Rows], name: str) -> Iterator[pa.RecordBatch]:
    size = count = 0
    for rows in source:
        size, count = size + rows.batch.nbytes, count + rows.batch.num_rows
        _check_size(size, name)
        if count > limits.MAX_FILE_ANSWERS:
            raise _too_large(name, f"{limits.MAX_FILE_ANSWERS:,} rows")
        if rows.batch.num_columns > limits.MAX_FILE_COLUMNS:
            raise _too_large(name, f"{limits.MAX_FILE_COLUMNS:,} columns")
        yield rows.batch


def _check_size(size: int, name: str) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise _too_large(name, f"{limits.MAX_UNPACKED_BYTES // limits.MB} MB unpacked")


def _too_large(name: str, limit: str) -> InputError:
    return InputError(f"{name} is over the limit of {limit}. Split it, or use `hierdb classify`.")


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower cap is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_READING_BYTES,) * 2)
    try:
        outcome = unpack(Path(sys.argv[1]), Path(sys.argv[2]), json.load(sys.stdin))
    except HierDBError as error:
        outcome = {"error": str(error)}
    json.dump(outcome, sys.stdout)


if __name__ == "__main__":
    main()
