"""Strings as flat arrays, and a hash table that knows each string by a 64-bit key.

Keys are trusted without comparing the strings: with ten million of them, about one look-up in a
trillion would hit the wrong one.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.jit import inlined, kernel
from hierdb.parallel import CHUNK

CHUNK_BYTES = 2**17
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SPACE = ord(" ")


class Strings(NamedTuple):
    """String i is the UTF-8 in data[starts[i]:starts[i + 1]]."""

    data: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, strings: pa.Array | pa.ChunkedArray) -> Strings:
        if strings.null_count:
            strings = strings.fill_null("")
        strings = strings.cast(pa.large_string())
        array = strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else strings
        _, offsets, data = array.buffers()
        starts = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
        return cls(
            _read_only(np.frombuffer(data, np.uint8)[starts[0] : starts[-1]]), starts - starts[0]
        )

    @classmethod
    def one(cls, string: str) -> Strings:
        data = string.encode()
        return cls(np.frombuffer(data, np.uint8), np.array((0, len(data))))

    @classmethod
    def over(cls, data: np.ndarray, starts: np.ndarray) -> Strings:
        return cls(_read_only(data), starts)

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def at(self, index: int) -> str:
        return self.data[self.starts[index] : self.starts[index + 1]].tobytes().decode()

    def sliced(self, part: slice) -> Strings:
        return Strings(self.data, self.starts[part.start : part.stop + 1])

    def chunks(self) -> list[slice]:
        """Runs of strings that are about equally much work, be they long or short."""
        work = self.starts[:-1] - self.starts[0] + np.arange(self.size) * (CHUNK_BYTES // CHUNK)
        firsts = np.flatnonzero(np.diff(work // CHUNK_BYTES, prepend=-1)).tolist()
        return [slice(*bounds) for bounds in pairwise([*firsts, self.size])]

    def arrow(self) -> pa.Array:
        buffers = pa.py_buffer(self.starts), pa.py_buffer(self.data)
        return pa.LargeStringArray.from_buffers(self.size, *buffers)


def _read_only(array: np.ndarray) -> np.ndarray:
    """Numba would compile each kernel twice, for arrays that can and cannot be written."""
    array.flags.writeable = False
    return array


@inlined
def mixed(key: np.uint64, value: np.uint64) -> np.uint64:
    product = (key ^ value) * _MULTIPLIER
    return product ^ (product >> np.uint64(32))


@inlined
def key_of(data: np.ndarray, start: int, end: int) -> np.uint64:
    return fed(_MULTIPLIER, data, start, end)


@inlined
def fed(key: np.uint64, data: np.ndarray, start: int, end: int) -> np.uint64:
    """The key of a string with these bytes added."""
    for i in range(np.uint64(start), np.uint64(end)):
        key = mixed(key, np.uint64(data[i]))
    return key


@inlined
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    return mixed(mixed(first, np.uint64(_SPACE)), second)


@kernel
def keys_of(strings: Strings) -> np.ndarray:
    """Each string's key. That of "a b c" is made from those of "a b" and "c"."""
    data, starts = strings
    keys = np.empty(len(starts) - 1, np.uint64)
    for i in range(len(keys)):
        first = start = starts[i]
        for end in range(first, starts[i + 1] + 1):
            if end == starts[i + 1] or data[end] == _SPACE:
                key = key_of(data, start, end)
                keys[i], start = key if start == first else pair_key(keys[i], key), end + 1
    return keys


@kernel
def hash_table(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows of (key, value), placed by open addressing."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    table = np.zeros((size, 2), np.uint64)
    for i in range(len(keys)):
        row = row_for(table, keys[i])
        table[row, 0], table[row, 1] = keys[i], values[i]
    return table


@inlined
def look_up(table: np.ndarray, key: np.uint64) -> np.uint64:
    """The key's value, or 0."""
    return table[row_for(table, key), 1]


@inlined
def row_for(table: np.ndarray, key: np.uint64) -> np.uint64:
    mask = np.uint64(len(table) - 1)
    row = key & mask
    while table[row, 0] != key and table[row, 0] != 0:
        row = (row + np.uint64(1)) & mask
    return row


@kernel
def look_up_all(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """A loop of nothing else lets the processor wait for several look-ups at once."""
    values = np.empty(len(keys), np.uint64)
    for i in range(len(keys)):
        values[i] = look_up(table, keys[i])
    return values
