"""The model being served, which follows its file."""

import gc
import logging
import shutil
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from weakref import WeakSet

import hierdb
from hierdb.errors import HierDBError, ModelError
from hierdb.store.connection import Resources, first_line

POLL_SECONDS = 0.5

logger = logging.getLogger(__name__)


class LiveModel:
    """A request takes `model` once and keeps it. An old model closes when its last request ends."""

    def __init__(self, file: Path, resources: Resources) -> None:
        self.file = file
        self.replacement_refused = False
        self._resources = resources
        self._methods_used: set[str] = set()
        self._snapshots: WeakSet[object] = WeakSet()
        hierdb.open(file, **vars(resources)).close()  # for its messages on a missing or bad file
        self._version = self._file_version()
        self._load()

    def using(self, method: str | None) -> hierdb.Model:
        """The model. Its successors will have `method` loaded before they take over."""
        if method and method in self.info["methods"]:
            self._methods_used.add(method)
        return self.model

    def refresh(self) -> None:
        """Serve the file as it is now, if it has changed and it works."""
        version = self._file_version()
        if version == self._version:
            return
        self._version = version
        try:
            self._load()
        except Exception as error:  # a damaged file can fail in any way, and serving must go on
            self.replacement_refused = True
            reason = first_line(error)
            logger.warning("%s changed, but the old model stays in service: %s", self.file, reason)
        else:
            self.replacement_refused = False
            logger.info("%s changed; the new model is in service.", self.file)

    @contextmanager
    def following(self) -> Iterator[None]:
        stopped = threading.Event()

        def follow() -> None:
            seen = self._version
            while not stopped.wait(POLL_SECONDS):
                before, seen = seen, self._file_version()
                if seen == before:  # or it may still be being written
                    self.refresh()
                if len(self._snapshots) > 1:
                    gc.collect()  # an old model is large, and an idle process never collects

        follower = threading.Thread(target=follow, name="hierdb-follow")
        follower.start()
        try:
            yield
        finally:
            stopped.set()
            follower.join()

    def _file_version(self) -> tuple[int, ...] | None:
        try:
            status = self.file.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _load(self) -> None:
        with private_copy(self.file, self._resources) as model:
            info = model.info()
            _warm(model, self._methods_used.copy() & info["methods"].keys())
        self._snapshots.add(model.snapshot())
        self.model, self.info, self.loaded_at = model, info, datetime.now(UTC)


@contextmanager
def private_copy(file: Path, resources: Resources) -> Iterator[hierdb.Model]:
    """The model as it is now, which stays open after the block.

    `cp` writes into the very file that is open, so this opens a copy. After the block the copy has
    no name, and so cannot outlast the process.
    """
    with tempfile.TemporaryDirectory(prefix="hierdb-", ignore_cleanup_errors=True) as folder:
        copy = Path(folder, file.name)
        shutil.copyfile(file, copy)
        try:
            yield hierdb.open(copy, **vars(resources))
        except HierDBError as error:
            raise ModelError(str(error).replace(str(copy), str(file))) from None


def _warm(model: hierdb.Model, methods: Iterable[str]) -> None:
    """Load what requests will need, which also shows that the file works."""
    text = " ".join([*model.tree(depth=1)["name"][:3].to_pylist(), "misspeltword"])
    for method in (None, *methods):
        model.classify(text, method=method)
        model.classify_many([text], method=method)
    model.explain(text)
