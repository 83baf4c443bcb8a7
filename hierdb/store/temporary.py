"""Temporary folders that only their user can enter."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path


def private_folder(holder: object) -> Path:
    """A new folder, which ends with `holder` or with the process."""
    folder = tempfile.mkdtemp(prefix="hierdb-")
    weakref.finalize(holder, _remove, folder, os.getpid())
    return Path(folder)


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked child, which shares the folder
        shutil.rmtree(folder, ignore_errors=True)
