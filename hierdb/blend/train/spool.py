"""Blocks of arrays that wait on disk, so that memory does not grow with the documents."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np


class Spool:
    """Its file has no name, so nothing is left behind however the process ends."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._sizes: list[int] = []

    def append(self, arrays: Sequence[np.ndarray]) -> None:
        for array in arrays:
            np.save(self._file, array, allow_pickle=False)
        self._sizes.append(len(arrays))

    def __iter__(self) -> Iterator[list[np.ndarray]]:
        self._file.seek(0)
        for size in self._sizes:
            yield [np.load(self._file) for _ in range(size)]

    def __del__(self) -> None:
        self._file.close()
