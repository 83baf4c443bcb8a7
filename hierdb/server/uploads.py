"""Take in an uploaded file, and read it in a process of its own."""

import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from hierdb.read.confinement import Caps, confined
from hierdb.read.files import InputFile
from hierdb.read.layout import Layout
from hierdb.server import limits
from hierdb.server.schemas import FileLayout
from hierdb.server.unpacking import Upload, unpack


async def saved_body(request: Request) -> AsyncIterator[Path]:
    """On disk, an upload that is slow or waits for its turn holds no memory."""
    with tempfile.TemporaryDirectory(prefix="hierdb-") as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            try:
                async for chunk in request.stream():
                    file.write(chunk)
            except ClientDisconnect:
                raise HTTPException(400, "The upload was cut short.") from None
        if not path.stat().st_size:
            raise HTTPException(422, "The body is empty.")
        yield path


def capped(path: Path, layout: FileLayout) -> tuple[InputFile, Caps]:
    file = InputFile(path, layout.name, layout.encoding)
    highest = Caps(limits.MAX_READING_BYTES, limits.MAX_READING_SECONDS)
    return file, Caps(*map(min, Caps.of(file), highest, strict=True))


def read_upload(path: Path, asked: FileLayout, *, any_sheet: bool = False) -> Upload:
    """With `any_sheet`, a workbook's first sheet is read if none is named."""
    file, caps = capped(path, asked)
    layout = Layout(text=tuple(asked.text), table=asked.table, header_row=asked.header_row)
    (upload,) = confined(unpack, file, layout, any_sheet, caps=caps)
    return upload
