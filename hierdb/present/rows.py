"""Writes rows to stdout, a file or a stream, in any of the output formats."""

import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, cast

from hierdb.errors import UsageError
from hierdb.present.formats.cells import Original, Rows, Target, escape_controls, pages
from hierdb.store.access import Access

# Each format's module and function; modules are imported on use, as some are slow to load.
WRITERS = {
    "table": ("table", "write"),
    "csv": ("delimited", "write_csv"),
    "tsv": ("delimited", "write_tsv"),
    "json": ("json_records", "write_array"),
    "jsonl": ("json_records", "write_lines"),
    "parquet": ("parquet", "write"),
    "xlsx": ("workbook", "write"),
}
BINARY_FORMATS = ("parquet", "xlsx")
_OTHER_EXTENSIONS = {"ndjson": "jsonl", "pq": "parquet", "tab": "tsv", "txt": "table", "": "table"}


def write_rows(
    batches: Rows,
    format: str | None,
    output: Path | None = None,
    *,
    raw_cells: bool = False,
    original: Original | None = None,
) -> None:
    """Write to `output`, whole or not at all, or else to stdout."""
    if output is None:
        if format in BINARY_FORMATS:
            raise UsageError(f"{format} needs a file: add --output FILE.{format}")
        stdout = _Stdout()
        target = Target(cast(IO[bytes], stdout), stdout.is_terminal, raw_cells)
        _write(batches, format or "table", target)
        return
    format = format_of(format, output)
    if format is None:
        known = ", ".join(f".{name}" for name in WRITERS if name != "table")
        raise UsageError(f"Cannot tell how to write {output}. End it in {known}, or add --format.")
    try:
        with _replacing(output) as stream:
            if output.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, stream) as packed:
                    stream_rows(batches, format, cast(IO[bytes], packed), raw_cells=raw_cells)
            else:
                stream_rows(batches, format, stream, raw_cells=raw_cells, original=original)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"Cannot write {output}: {error.strerror or error}.") from None


def format_of(format: str | None, output: Path | None) -> str | None:
    """The format asked for, or else the one that the file's extension names."""
    extension = Path(output.name.lower().removesuffix(".gz")).suffix[1:] if output else ""
    extension = _OTHER_EXTENSIONS.get(extension, extension)
    if extension in WRITERS and (format is None or extension in BINARY_FORMATS):
        return extension
    return format


def stream_rows(
    batches: Rows,
    format: str,
    stream: IO[bytes],
    *,
    raw_cells: bool = False,
    original: Original | None = None,
) -> None:
    """Write to a binary stream, and leave it open."""
    _write(batches, format, Target(stream, False, raw_cells, original))


def _write(batches: Rows, format: str, target: Target) -> None:
    if format not in WRITERS:
        raise UsageError(f"Unknown format {format!r}; choose from {', '.join(WRITERS)}.")
    module, function = WRITERS[format]
    getattr(import_module(f"hierdb.present.formats.{module}"), function)(pages(batches), target)


@contextmanager
def _replacing(output: Path) -> Iterator[IO[bytes]]:
    if output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        with output.open("wb") as stream:
            yield stream
        return
    target = output.resolve()
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                Access.of(target).give(draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


class _Stdout:
    """Takes UTF-8 whatever the locale, and keeps control characters from a terminal."""

    def __init__(self) -> None:
        self.is_terminal = sys.stdout.isatty()

    def write(self, data: bytes) -> None:
        if self.is_terminal:
            data = escape_controls(str(data, "utf-8"), keep="\t\n").encode()
        if hasattr(sys.stdout, "buffer"):
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            sys.stdout.write(str(data, "utf-8"))
