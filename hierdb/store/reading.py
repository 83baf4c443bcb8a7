"""Reading a model file."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakSet

from hierdb import disk
from hierdb.errors import ModelError
from hierdb.store.connection import Connection, Resources, attach, connect, plain_errors
from hierdb.store.settings import checked_settings, is_multi_label, read_parameters, read_settings
from hierdb.store.soundness import check_shared_tables

_living: WeakSet[Snapshot] = WeakSet()


def abandon_snapshots() -> None:
    """In a forked child, freeing a database would wait for threads that only the parent has."""
    for snapshot in _living:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(snapshot))


def check_exists(file: Path) -> None:
    try:
        if not disk.is_file(file):
            raise ModelError(f"There is no model at {file}. `hierdb build` makes one.")
    except OSError as error:
        raise ModelError(f"Cannot open {file}: {error.strerror}.") from None


class Snapshot:
    """A model as it was when it was opened: updates replace the file, and never change it."""

    def __init__(self, file: Path, resources: Resources) -> None:
        check_exists(file)
        self.file = file
        self.resources = resources
        self._checked: set[object] = set()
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
    def revision(self) -> str:
        """Every write gives the file another."""
        return self.settings["model_id"][:12]

    @property
    def is_semantic(self) -> bool:
        return bool(self.parameters.get("blend", {}).get("embedding"))

    @property
    def is_multi_label(self) -> bool:
        return is_multi_label(self.settings)

    @property
    def has_codes(self) -> bool:
        return self.settings["has_codes"] == "True"

    def check(self, more: Callable[[Connection, Path], None] | None) -> None:
        """Refuse a damaged model, by the tables that all methods share and by a check `more`."""
        with self.cursor() as cursor:
            if None not in self._checked:
                check_shared_tables(cursor, self.settings, self.file)
            if more and more not in self._checked:
                more(cursor, self.file)
        self._checked |= {None, more}

    @contextmanager
    def cursor(self) -> Iterator[Connection]:
        """A connection for one job on one thread. Its temporary tables end with it."""
        with self._lock:
            cursor = self._database.cursor()
        with cursor, plain_errors(self.file):
            yield cursor.execute("USE model; SET enable_progress_bar = false")

    def close(self) -> None:
        self._database.close()


class Draft(Snapshot):
    """A model that is being written, read through its writer's connection."""

    def __init__(self, connection: Connection) -> None:
        self.file, self.resources = Path("The new model"), Resources()
        self._lock, self._database = threading.Lock(), connection
        self.settings, self.parameters = read_settings(connection), read_parameters(connection)
