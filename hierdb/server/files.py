"""The endpoints that take a CSV file or a workbook as their body."""

import json
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.responses import StreamingResponse

from hierdb.present.formats.cells import as_text, values
from hierdb.read.files import InputFile
from hierdb.read.guessing import likeliest_text, sample_of
from hierdb.score.joining import counting_statuses
from hierdb.server import limits, schemas
from hierdb.server.downloads import MEDIA_TYPES, download
from hierdb.server.shared import Live, check_answers, taking_turns
from hierdb.server.uploads import capped, read_upload, saved_body
from hierdb.store.settings import is_older_format

PREVIEW_ROWS = 3
PREVIEW_CHARACTERS = 200

_SAVED_BODY = Depends(saved_body, scope="function")
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_TAKES_A_FILE = {"requestBody": {"required": True, "content": _BINARY}}
Content = Annotated[Path, _SAVED_BODY]

# In this order, so that a slow upload holds no turn.
router = APIRouter(dependencies=[_SAVED_BODY, taking_turns(2)])


@router.post("/preview_file", openapi_extra=_TAKES_A_FILE)
def preview_file(
    content: Content, asked: Annotated[schemas.FileLayout, Query()]
) -> schemas.Preview:
    """A file's sheets, columns and first rows, from which to choose the text."""
    upload = read_upload(content, asked, any_sheet=True)
    columns = [values(column) for column in upload.rows[:PREVIEW_ROWS].combine_chunks().columns]
    return schemas.Preview(
        tables=upload.sheets,
        table=upload.sheet,
        columns=upload.rows.column_names,
        likely_text=likeliest_text(sample_of(upload.batches[0])),
        rows=upload.rows.num_rows,
        first_rows=[
            [as_text(cell)[:PREVIEW_CHARACTERS] for cell in row]
            for row in zip(*columns, strict=True)
        ],
    )


@router.post(
    "/classify_file",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
    openapi_extra=_TAKES_A_FILE,
)
def classify_file(
    content: Content, asked: Annotated[schemas.FileToClassify, Query()], live: Live
) -> StreamingResponse:
    """The file with the answers beside its own columns, safe to open in a spreadsheet."""
    rows = read_upload(content, asked).rows
    check_answers(rows.num_rows, asked.k, limits.MAX_FILE_ANSWERS)
    if rows.nbytes * asked.k > limits.MAX_UNPACKED_BYTES:  # each answer repeats its row
        size = limits.MAX_UNPACKED_BYTES // limits.MB
        raise HTTPException(413, f"With k={asked.k} the result is over {size} MB. Lower k.")
    format = asked.format or ("xlsx" if InputFile(content, asked.name).is_workbook else "csv")
    model, counts = live.using(asked.method), Counter[str]()
    has_status = asked.min_confidence is not None or asked.precision is not None
    batches = counting_statuses(
        model.classify_batches(rows, text=asked.text, **asked.options()),
        counts,
        has_status=has_status and not is_older_format(model.snapshot().settings),
    )
    stem = f"{PurePosixPath(asked.name).stem}-classified"
    response = download(
        batches, stem, format, raw_cells=asked.raw_cells, original=capped(content, asked)
    )
    response.headers["hierdb-counts"] = json.dumps(counts)
    return response
