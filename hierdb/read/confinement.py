"""Runs a reader in a process of its own, with a cap on its memory and time.

A packed file of a few kilobytes can ask for more than any memory in one call to its parser, which
then ends the process. Only Linux enforces the caps.
"""

import copyreg
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Self

import pyarrow as pa

from hierdb import limits
from hierdb.errors import InputError
from hierdb.read.files import InputFile

# Thread pools and arenas reserve memory that they never use, and that would count against the cap.
_FRUGAL = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "2",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}


class Caps(NamedTuple):
    bytes: int
    seconds: int  # of the processor, so neither a busy machine nor a slow consumer counts

    @classmethod
    def of(cls, file: InputFile) -> Self:
        return cls(
            max(limits.READING_BYTES, limits.READING_TIMES * file.size),
            max(limits.READING_SECONDS, limits.READING_SECONDS_PER_MB * file.size // 2**20),
        )


def confined[Item](
    reader: Callable[..., Iterable[Item]], file: InputFile, *more: Any, caps: Caps | None = None
) -> Iterator[Item]:
    """What `reader(file, *more)` yields or raises."""
    caps = caps or Caps.of(file)
    with subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _FRUGAL | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    ) as process:
        assert process.stdin and process.stdout
        try:
            with process.stdin:
                pickle.dump((caps, reader, (file, *more)), process.stdin)
            while not isinstance(item := pickle.load(process.stdout), Exception):
                yield item
        except EOFError, pickle.UnpicklingError:
            item = MemoryError()
        finally:
            process.kill()
    if isinstance(item, MemoryError):
        hint = "Delete any cells far outside its table, or save" if file.is_workbook else "Save"
        raise InputError(
            f"{file.name} is damaged, or takes over {caps.bytes // 2**20:,} MB of memory or "
            f"{caps.seconds:,} seconds to unpack. {hint} it as CSV, not compressed."
        )
    if not isinstance(item, StopIteration):
        raise item


def _serve() -> None:
    caps, reader, arguments = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":
        import resource

        kinds = (resource.RLIMIT_DATA, resource.RLIMIT_CPU, resource.RLIMIT_CORE)
        for kind, cap in zip(kinds, (*caps, 0), strict=True):
            with suppress(ValueError):  # a lower cap is in force already
                resource.setrlimit(kind, (cap, cap))
    copyreg.pickle(pa.RecordBatch, _pickled_batch)
    try:
        for item in reader(*arguments):
            _send(item)
    except Exception as error:
        _send(error)
    else:
        _send(StopIteration())


def _send(item: object) -> None:
    pickle.dump(item, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.flush()


def _pickled_batch(batch: pa.RecordBatch) -> tuple[Any, ...]:
    """Arrow's own pickle of a slice holds all that it was cut from."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return _unpickled_batch, (sink.getvalue(),)


def _unpickled_batch(stream: pa.Buffer) -> pa.RecordBatch:
    return pa.ipc.open_stream(stream).read_next_batch()
