"""Swap a finished draft for a model file in one step, or not at all.

Readers keep the file that they opened, so a write never blocks them.
"""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hierdb import disk
from hierdb.errors import ModelError
from hierdb.store.access import Access
from hierdb.store.connection import Resources, attach, check_path, connect, plain_errors
from hierdb.store.reading import check_exists
from hierdb.store.settings import checked_settings

log = logging.getLogger(__name__)

_POSIX = os.name == "posix"
_COPY_BYTES = 2**22


class Swap:
    """One write's turn at a file. `settings` are those of the model that is there, if any."""

    def __init__(self, file: Path, scratch: Path, held: ExitStack) -> None:
        self.file = file
        self.scratch = scratch
        self.draft = scratch / "draft.duckdb"
        self.spill = scratch / "spill"
        self.settings: dict[str, str] = {}
        self._log = file.with_name(f"{file.name}.wal")
        self._held = held
        self._seen = self._fingerprint()

    def hold(self) -> None:
        """Check that the file is a model, and keep other programs from writing to it meanwhile."""
        check_exists(self.file)
        self._lock_out_writers()
        if not os.access(self.file, os.W_OK):
            raise ModelError(f"{self.file} is read-only, so it was left as it is.")
        if self._log.exists():
            # An analyst's interrupted write. A copy of the file alone would lose it.
            self._held.close()
            with connect(Resources(), self.spill) as connection:
                attach(connection, self.file, writable=True)
                connection.execute("CHECKPOINT model")
            self._lock_out_writers()
        self._seen = self._fingerprint()

    def copy(self, target: Path) -> None:
        # Closing any handle on a file would drop this process's lock on it, so this one stays open.
        source = self._held.enter_context(self.file.open("rb"))
        with target.open("wb") as copy:
            shutil.copyfileobj(source, copy, _COPY_BYTES)

    def finish(self, source: Access | None = None) -> None:
        """Put the draft, which must be closed, in the file's place.

        If its data is from another file, `source` is that one's access, and limits this one's.
        """
        _flush(self.draft)
        if self.settings:
            self._lock_out_writers()  # again, as another thread may have dropped the lock
            self._keep_access(source)
        elif source:
            source.for_copy(Access.of(self.draft)).give(self.draft)
        if self._fingerprint() != self._seen:
            raise ModelError(
                f"Another program changed {self.file} meanwhile. Its change was kept and this one "
                "was not made: run it again."
            )
        # By now a log can only be that of a deleted file, and would make this one unopenable.
        self._log.unlink(missing_ok=True)
        if not _POSIX:
            self._held.close()  # Windows cannot replace an open file
        self.draft.replace(self.file)
        with suppress(OSError):  # not every file system flushes a folder
            _flush(self.file.parent)

    def _lock_out_writers(self) -> None:
        connection = self._held.enter_context(connect(Resources(threads=1), self.spill))
        attach(connection, self.file, writable=False)
        self.settings = checked_settings(connection.execute("USE model"), self.file)

    def _keep_access(self, source: Access | None) -> None:
        before = Access.of(self.file)
        (before.within(source) if source else before).give(self.draft)
        if Access.of(self.draft).rights != before.rights:
            log.warning(
                "The permissions of %s have changed, so that its data reaches nobody new. "
                "Check that those who need it can still read it.",
                self.file,
            )

    def _fingerprint(self) -> list[tuple[int, int, int]]:
        statuses = [file.stat() for file in (self.file, self._log) if file.exists()]
        return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in statuses]


@contextmanager
def swapping(file: Path) -> Iterator[Swap]:
    """Wait for the turn to write `file`. Whatever happens, nothing is left beside it."""
    file = Path(os.path.realpath(file))  # a link stays a link
    check_path(file, writable=True)
    scratch = file.with_name(f".{file.name}.writing")
    try:
        if not disk.is_folder(file.parent):
            raise ModelError(f"Cannot write {file}: the folder {file.parent} does not exist.")
        with _turn(file), plain_errors(file), ExitStack() as held:
            shutil.rmtree(scratch, ignore_errors=True)  # left by a write that was killed
            scratch.mkdir()
            try:
                scratch.chmod(scratch.stat().st_mode & ~0o077)  # the model may be private
                yield Swap(file, scratch, held)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise ModelError(f"Cannot write {file}: {error.strerror or error}.") from error


@contextmanager
def _turn(file: Path) -> Iterator[None]:
    lock_file = file.with_name(f".{file.name}.lock")
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.warning("Waiting for another write to %s to finish.", file)
        lock.acquire()
    try:
        yield
    finally:
        # Safe while it is held: a waiter that then locks the deleted file starts over.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if _POSIX else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
