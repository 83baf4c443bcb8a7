"""Look-ups and sums over the stored weights."""

from typing import NamedTuple

import numpy as np

from hierdb.blend import spec
from hierdb.blend.text.features import MOST_FEATURES
from hierdb.jit import inlined, prefetch

KINDS = len(spec.KINDS)
_MOST_MARKED = 1024  # the four relatives of each of the most candidates


class Postings(NamedTuple):
    """A table of weights. Feature f has the rows from starts[f] to starts[f + 1], by category."""

    starts: np.ndarray
    categories: np.ndarray
    search: np.ndarray
    columns: np.ndarray
    """Rows by weights."""

    @staticmethod
    def starts_of(features: np.ndarray, count: int) -> np.ndarray:
        """From the feature of each row."""
        starts = np.zeros(count + 1, np.uint64)
        starts[1:] = np.bincount(features, minlength=count).cumsum()
        return starts

    def features(self) -> np.ndarray:
        """The feature of each row."""
        lengths = np.diff(self.starts).astype(np.intp)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


class Scratch(NamedTuple):
    """One thread's arrays. The kernels leave `totals` and `slots`, which go by category, at 0."""

    totals: np.ndarray
    touched: np.ndarray
    slots: np.ndarray
    marked: np.ndarray
    rows: np.ndarray
    owners: np.ndarray

    @classmethod
    def sized(cls, categories: int) -> Scratch:
        size, rows = categories + 1, MOST_FEATURES * min(categories + 1, _MOST_MARKED)
        sizes = size, size, size, rows, rows
        return cls(np.zeros(size), *(np.zeros(each, np.uint32) for each in sizes))


@inlined
def join(
    postings: Postings, ids: np.ndarray, first: int, last: int, count: int, scratch: Scratch
) -> np.uint64:
    """Find the rows of the features ids[first:last] and the `count` marked categories.

    Writes them to `scratch.rows`, each one's index in `ids` to `scratch.owners`, and counts them.
    """
    starts, categories, _, _ = postings
    _, _, slots, marked, rows, owners = scratch
    found = np.uint64(0)
    for i in range(np.uint64(first), np.uint64(last)):
        prefetch(categories, starts[np.uint32(ids[i])])
    for i in range(np.uint64(first), np.uint64(last)):
        start, end = starts[np.uint32(ids[i])], starts[np.uint32(ids[i] + 1)]
        if end - start <= np.uint64(8 * count):
            for row in range(start, end):
                rows[found], owners[found] = row, i
                found += np.uint64(slots[categories[row]] != 0)
            continue
        # A binary search for each, in step, so that none waits for memory alone.
        span, base = end - start, found
        for j in range(np.uint64(count)):
            rows[base + j] = start
        while span > 1:
            half = span >> np.uint64(1)
            for j in range(np.uint64(count)):
                rows[base + j] += half * np.uint64(categories[rows[base + j] + half] <= marked[j])
            span -= half
        for j in range(np.uint64(count)):
            rows[found], owners[found] = rows[base + j], i
            found += np.uint64(categories[rows[found]] == marked[j])
    return found


@inlined
def mark(nodes: np.ndarray, row: int, scratch: Scratch) -> int:
    """Give the distinct nodes of a row the slots 1, 2, ..., and count them. -1 is no node."""
    count = 0
    for i in range(nodes.shape[1]):
        node = nodes[row, i]
        if node >= 0 and scratch.slots[node] == 0:
            scratch.marked[count] = node
            count += 1
            scratch.slots[node] = count
    return count


@inlined
def unmark(count: int, scratch: Scratch) -> None:
    for i in range(count):
        scratch.slots[scratch.marked[i]] = 0
