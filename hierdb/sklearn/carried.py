"""A model that travels with its estimator."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

from hierdb.api.model import Model


class CarriedModel(Model):
    """Its file is temporary and ends with it, so its pickle holds the file's bytes."""

    def __init__(
        self, content: bytes = b"", threads: int | None = None, memory: str | None = None
    ) -> None:
        folder = tempfile.mkdtemp(prefix="hierdb-")
        weakref.finalize(self, _remove, folder, os.getpid())
        super().__init__(Path(folder, "model.duckdb"), threads=threads, memory=memory)
        if content:
            self.file.write_bytes(content)

    def __reduce__(self) -> tuple[Any, ...]:
        return CarriedModel, (self.file.read_bytes(), *vars(self._resources).values())


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked child, which shares the file
        shutil.rmtree(folder, ignore_errors=True)
