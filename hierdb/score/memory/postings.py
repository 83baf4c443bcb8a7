"""Look-ups and sums over the stored weights."""

from typing import NamedTuple

import numpy as np

from hierdb.score.memory.compiling import inlined, kernel
from hierdb.score.memory.features import KIND_BITS, KIND_MASK, KINDS, Found

# As in `_hierdb.rank_key`, for search scores.
_SCORE_SCALE, _ID_ROOM = 1e8, 2**24


class Postings(NamedTuple):
    """A table of weights. Feature f has the rows from starts[f] to starts[f + 1], by category."""

    starts: np.ndarray
    categories: np.ndarray
    search: np.ndarray
    columns: np.ndarray
    """Rows by signals."""


class Scratch(NamedTuple):
    """One thread's arrays, indexed by category. The kernels leave `totals` and `slots` at 0."""

    totals: np.ndarray
    touched: np.ndarray
    slots: np.ndarray
    hits: np.ndarray

    @classmethod
    def sized(cls, categories: int) -> "Scratch":
        size = categories + 1
        return cls(
            np.zeros(size),
            np.empty(size, np.uint32),
            np.zeros(size, np.uint32),
            np.empty(size, np.uint32),
        )


class Query(NamedTuple):
    """Some texts' features, weighed as in `_hierdb.text_features`."""

    starts: np.ndarray
    ids: np.ndarray
    kinds: np.ndarray
    emphasis: np.ndarray
    scales: np.ndarray
    """1 / each text's norm, for each kind."""
    words: np.ndarray


@kernel
def weighed(found: Found, emphasis: np.ndarray, idfs: np.ndarray, padding: float) -> Query:
    """Features with an idf of 0, which only a held-out fold has, are left out."""
    found_starts, found_ids, marks, words = found
    starts, scales = np.zeros(len(found_starts), np.int64), np.zeros((len(words), KINDS))
    room = found_starts[-1] - found_starts[0] + 1
    ids, kinds, stress = np.empty(room, np.int32), np.empty(room, np.uint8), np.empty(room)
    total = np.uint64(0)
    for text in range(len(words)):
        for i in range(np.uint64(found_starts[text]), np.uint64(found_starts[text + 1])):
            ids[total], kinds[total] = found_ids[i], marks[i] & KIND_MASK
            stress[total], idf = emphasis[marks[i] >> KIND_BITS], idfs[np.uint32(found_ids[i])]
            scales[text, kinds[total]] += (stress[total] * idf) * (stress[total] * idf)
            total += np.uint64(idf > 0)
        starts[text + 1] = total
        for kind in range(KINDS):
            scales[text, kind] = 1 / np.sqrt(padding * padding + scales[text, kind])
    return Query(starts, ids, kinds, stress, scales, words)


@kernel
def search(
    query: Query,
    postings: Postings,
    allowed: np.ndarray,
    count: int,
    scratch: Scratch,
) -> np.ndarray:
    """The best `count` allowed categories of each text, or -1 where there are fewer."""
    text_starts, ids, kinds, emphasis, scales, _ = query
    starts, categories, weights, _ = postings
    totals, touched, _, _ = scratch
    candidates = np.empty((len(scales), count), np.int32)
    keys = np.empty(count, np.int64)
    for text in range(len(scales)):
        seen = np.uint64(0)
        for i in range(text_starts[text], text_starts[text + 1]):
            unit = emphasis[i] * scales[text, kinds[i]]
            for row in range(starts[ids[i]], starts[ids[i] + 1]):
                category = categories[row]
                touched[seen] = category
                seen += np.uint64(totals[category] == 0)
                totals[category] += unit * weights[row]

        for i in range(count):
            keys[i] = -1
        floor = -1.0
        for i in range(seen):
            category = touched[i]
            total, totals[category] = totals[category], 0
            if total >= floor and allowed[category]:
                key = np.int64(total * _SCORE_SCALE + 0.5) * _ID_ROOM + _ID_ROOM - 1 - category
                _insert(keys, key)
                floor = (keys[-1] // _ID_ROOM - 1) / _SCORE_SCALE
        for i in range(count):
            candidates[text, i] = _ID_ROOM - 1 - keys[i] % _ID_ROOM if keys[i] >= 0 else -1
    return candidates


@inlined
def _insert(descending: np.ndarray, key: int) -> None:
    """Keep the largest keys. It has no branch to mispredict."""
    for i in range(len(descending) - 1, 0, -1):
        descending[i] = max(descending[i], min(descending[i - 1], key))
    descending[0] = max(descending[0], key)


@inlined
def find_rows(
    postings: Postings,
    feature: int,
    marked: np.ndarray,
    count: int,
    slots: np.ndarray,
    hits: np.ndarray,
) -> np.uint64:
    """Write to `hits` the feature's rows for the first `count` of `marked`; return how many."""
    starts, categories, _, _ = postings
    start, end = starts[np.uint32(feature)], starts[np.uint32(feature + 1)]
    found = np.uint64(0)
    if end - start <= np.uint64(12 * count):
        for row in range(start, end):
            hits[found] = row
            found += np.uint64(slots[categories[row]] != 0)
        return found
    for i in range(count):
        row, span = start, end - start
        while span > 1:
            half = span >> np.uint64(1)
            row += half * np.uint64(categories[row + half] <= marked[i])
            span -= half
        hits[found] = row
        found += np.uint64(categories[row] == marked[i])
    return found


@inlined
def mark(nodes: np.ndarray, slots: np.ndarray, marked: np.ndarray) -> int:
    """Give the distinct nodes the slots 1, 2, ..., list them, and count them. -1 is no node."""
    count = 0
    for i in range(len(nodes)):
        if nodes[i] >= 0 and slots[nodes[i]] == 0:
            marked[count] = nodes[i]
            count += 1
            slots[nodes[i]] = count
    return count


@inlined
def unmark(marked: np.ndarray, count: int, slots: np.ndarray) -> None:
    for i in range(count):
        slots[marked[i]] = 0
