"""Read an uploaded file in a process of its own.

A workbook of a few kilobytes can unpack to more than any memory, and its parser then ends the
process. Only the CSV and workbook readers are used: a DuckDB file's views could read other files.
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.server import limits
from hierdb.server.schemas import FileLayout

# Thread pools and arenas reserve memory that they never use, and that would count against the cap.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


@dataclass(frozen=True)
class Upload:
    rows: pa.Table
    sheets: list[str]
    sheet: str | None


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_upload(content: bytes, layout: FileLayout, *, any_sheet: bool = False) -> Upload:
    """With `any_sheet`, a workbook's first sheet is read if none is named."""
    with tempfile.TemporaryDirectory(prefix="hierdb-") as folder:
        upload, rows = Path(folder, "upload"), Path(folder, "rows.arrow")
        upload.write_bytes(content)
        job = layout.model_dump(include=set(FileLayout.model_fields))
        job |= {"is_workbook": is_workbook(content), "any_sheet": any_sheet}
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", "hierdb.server.unpacking", upload, rows],
                input=json.dumps(job).encode(),
                capture_output=True,
                check=True,
                env=os.environ | _FRUGAL,
                timeout=limits.MAX_READING_SECONDS,
            )
        except subprocess.SubprocessError:
            raise InputError(
                f"{layout.name} is damaged, or takes over {limits.MAX_READING_BYTES // limits.MB:,}"
                f" MB or {limits.MAX_READING_SECONDS} seconds to read. Cells far outside a sheet's"
                " table can cause that; delete them, or save the sheet as CSV."
            ) from None
        outcome = json.loads(done.stdout)
        if "error" in outcome:
            raise InputError(outcome["error"])
        return Upload(pa.ipc.open_stream(rows.read_bytes()).read_all(), **outcome)
