"""What lets a model cross into another process, by a fork or in a pickle."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakSet

from hierdb.store.reading import abandon_snapshots

MODELS_KEPT_BY_A_WORKER = 2


class Shared(Protocol):
    def _start_afresh(self) -> None: ...


Maker = Callable[..., Shared]

living: WeakSet[Shared] = WeakSet()


def _after_fork() -> None:
    """The parent's connections are of no use to a child, and a lock may be held for ever."""
    abandon_snapshots()
    for model in living:
        model._start_afresh()


def received(kind: Maker, file: Path, options: dict[str, Any], sender: int) -> Shared:
    """A pool unpickles the model anew for every task, and should load it only once."""
    if sender == os.getpid() or not file.is_file():
        return kind(file, **options)
    status = file.stat()
    return _kept(kind, file, (status.st_ino, status.st_mtime_ns), **options)


@lru_cache(MODELS_KEPT_BY_A_WORKER)
def _kept(kind: Maker, file: Path, version: tuple[int, int], **options: Any) -> Shared:
    return kind(file, **options)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
