"""Look-ups and sums over the stored weights."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.score.memory.features import KINDS, Found
from hierdb.score.memory.strings import inlined, kernel

# As in `_hierdb.rank_key`, for search scores.
_SCORE_SCALE, _ID_ROOM = 1e8, 2**24


class Postings(NamedTuple):
    """A table of weights. Feature f has the rows from starts[f] to starts[f + 1], by category."""

    starts: np.ndarray
    categories: np.ndarray
    search: np.ndarray
    trained: np.ndarray
    columns: np.ndarray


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


def postings_of(table: pa.Table, features: int, columns: tuple[str, ...]) -> Postings:
    """From rows of (feature_id, category_id, the columns, and maybe search and trained)."""
    feature_ids, categories = table["feature_id"].to_numpy(), table["category_id"].to_numpy()
    keys = feature_ids.astype(np.int64) * _ID_ROOM + categories
    order = slice(None) if (keys[1:] > keys[:-1]).all() else np.argsort(keys)

    def ordered(name: str) -> np.ndarray:
        if name not in table.column_names:
            return np.empty(0, np.float32)
        return np.array(table[name].to_numpy()[order])

    weights = np.empty((table.num_rows, len(columns)), np.float32)
    for i, name in enumerate(columns):
        weights[:, i] = table[name].to_numpy()[order]
    starts = np.zeros(features + 1, np.uint64)
    starts[1:] = np.bincount(feature_ids, minlength=features).cumsum()
    return Postings(
        starts, categories[order].astype(np.uint32), ordered("search"), ordered("trained"), weights
    )


@kernel
def inverse_norms(found: Found, idfs: np.ndarray, padding: float) -> np.ndarray:
    """1 / the length of each text's padded idf vector, for each kind."""
    starts, ids, kinds, emphasis, _ = found
    squares = np.full((len(starts) - 1, KINDS), padding**2)
    for text in range(len(squares)):
        for i in range(starts[text], starts[text + 1]):
            squares[text, kinds[i]] += (emphasis[i] * idfs[ids[i]]) ** 2
    return 1 / np.sqrt(squares)


@kernel
def search(
    found: Found,
    scales: np.ndarray,
    postings: Postings,
    allowed: np.ndarray,
    count: int,
    scratch: Scratch,
) -> np.ndarray:
    """The best `count` allowed categories of each text, or -1 where there are fewer."""
    text_starts, ids, kinds, emphasis, _ = found
    starts, categories, weights, _, _ = postings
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

        keys[:] = -1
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
    postings: Postings, feature: int, wanted: np.ndarray, slots: np.ndarray, hits: np.ndarray
) -> np.uint64:
    """Write to `hits` the feature's rows for the `wanted` categories, whose slots are above 0."""
    categories = postings.categories
    start, end = postings.starts[feature], postings.starts[feature + 1]
    count = np.uint64(0)
    if end - start <= 12 * len(wanted):
        for row in range(start, end):
            hits[count] = row
            count += np.uint64(slots[categories[row]] != 0)
        return count
    for category in wanted:
        row, span = start, end - start
        while span > 1:
            half = span >> np.uint64(1)
            row += half * np.uint64(categories[row + half] <= category)
            span -= half
        hits[count] = row
        count += np.uint64(categories[row] == category)
    return count


@inlined
def mark(nodes: np.ndarray, slots: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """Give the distinct nodes the slots 1, 2, ..., and return them. -1 is no node."""
    count = 0
    for node in nodes:
        if node >= 0 and slots[node] == 0:
            distinct[count] = node
            count += 1
            slots[node] = count
    return distinct[:count]


@inlined
def unmark(marked: np.ndarray, slots: np.ndarray) -> None:
    for node in marked:
        slots[node] = 0
