"""Reading a model file."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakSet

from hierdb.errors import ModelError
from hierdb.store.connection import Connection, Resources, attach, connect, plain_errors
from hierdb.store.settings import checked_settings, read_parameters

_living: WeakSet["Snapshot"] = WeakSet()


def abandon_snapshots() -> None:
    """In a forked child, freeing a database would wait for threads that only the parent has."""
    for snapshot in _living:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(snapshot))


class Snapshot:
    """A model as it was when it was opened: updates replace the file, and never change it."""

    def __init__(self, file: Path, resources: Resources) -> None:
        if not file.is_file():
            raise ModelError(f"There is no model at {file}. `hierdb build` makes one.")
        self.file = file
        self.resources = resources
        self._lock = threading.Lock()
        self._database = connect(resources)
        _living.add(self)
        try:
            attach(self._database, file, writable=False)
            with self.cursor() as cursor:
                self.settings = checked_settings(cursor, file)
                self.parameters = read_parameters(cursor)
        except BaseException:
            self.close()
            raise

    @property
    def has_codes(self) -> bool:
        return self.settings["has_codes"] == "True"

    @contextmanager
    def cursor(self) -> Iterator[Connection]:
        """A connection for one job on one thread. Its temporary tables end with it."""
        with self._lock:
            cursor = self._database.cursor()
        with cursor, plain_errors(self.file):
            yield cursor.execute("USE model; SET enable_progress_bar = false")

    def close(self) -> None:
        self._database.close()
