"""The one way in: any source becomes a stream of rows, and any failure one message."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.read import formats, memory
from hierdb.read.files import STDIN, open_file
from hierdb.read.layout import Source
from hierdb.read.rows import Request, Rows


def source_name(source: Source) -> str:
    """What messages call a source."""
    if not isinstance(source, str | os.PathLike):
        return memory.NAME
    return "stdin" if os.fspath(source) == STDIN else os.fspath(source)


def read_rows(source: Source, request: Request) -> Iterator[Rows]:
    """A source's rows in order, in at least one batch."""
    with explaining_failures(source_name(source)):
        if isinstance(source, str | os.PathLike):
            with open_file(os.fspath(source), request.layout.encoding) as file:
                yield from formats.read(file, request)
        else:
            yield from memory.read(source, request)


@contextmanager
def explaining_failures(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(
            f"{name} does not fit in memory. Split it, or save it as CSV, which is streamed."
        ) from None
    except FileNotFoundError as error:
        raise InputError(f"{error.filename or name}: no such file.") from None
    except UnicodeEncodeError as error:
        near = error.object[max(0, error.start - 20) : error.end + 20]
        raise InputError(f"{name}: {near!a} is not valid Unicode.") from None
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{name} cannot be read: {reason}") from None
