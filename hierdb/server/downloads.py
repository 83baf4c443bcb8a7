"""Rows as a file to download, safe to open in a spreadsheet."""

import codecs
import tempfile
from collections.abc import Iterator
from typing import IO
from urllib.parse import quote

from fastapi.responses import StreamingResponse

from hierdb.present.formats.cells import Original, Rows
from hierdb.present.rows import stream_rows
from hierdb.server import limits

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(
    rows: Rows, stem: str, format: str, *, raw_cells: bool = False, original: Original | None = None
) -> StreamingResponse:
    # Written whole before any is sent, so that a late error cannot pass for a shorter file.
    result = tempfile.TemporaryFile()  # noqa: SIM115
    if format == "csv":
        result.write(codecs.BOM_UTF8)  # by which Excel knows the encoding
    stream_rows(rows, format, result, raw_cells=raw_cells, original=original)
    name = quote(f"{stem}.{format}", safe="", errors="replace")
    headers = {
        "content-disposition": f"attachment; filename*=UTF-8''{name}",
        "content-length": str(result.tell()),
    }
    return StreamingResponse(_chunks(result), headers=headers, media_type=MEDIA_TYPES[format])


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(limits.MB):
            yield chunk
