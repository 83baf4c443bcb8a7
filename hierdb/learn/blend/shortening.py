"""Cut each feature's list of categories down to the best, a block at a time."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from hierdb.learn.blend.masses import Masses
from hierdb.score.memory.compiling import kernel


def shortened(
    blocks: Iterable[tuple[Masses, np.ndarray]],
    is_long: np.ndarray,
    uncut: np.ndarray,
    size: int,
    cutoffs: np.ndarray,
) -> tuple[Masses, np.ndarray]:
    """The masses and search weights that reach their feature's cutoff, by feature and category.

    Raises `cutoffs` to the last of the best `size` weights. `uncut` features keep all their rows.
    """
    list_of = np.where(is_long, is_long.cumsum() - 1, -1).astype(np.int32)
    best = np.zeros((is_long.sum(), size), np.float32)

    def reach(features: np.ndarray, search: np.ndarray) -> np.ndarray:
        return np.flatnonzero((search >= cutoffs[features]) | uncut[features]).astype(np.int32)

    parts: list[list[np.ndarray]] = [[] for _ in (*Masses._fields, "search")]
    for masses, search in blocks:
        _raise_cutoffs(masses.features, search, list_of, best, cutoffs)
        rows = reach(masses.features, search)
        for part, column in zip(parts, (*masses, search), strict=True):
            part.append(column[rows])
    # One column at a time, so that only one is in memory twice.
    columns = [np.concatenate(parts.pop(0)) for _ in range(len(parts))]
    order = _by_feature(reach(columns[0], columns[-1]), columns[0], len(cutoffs))
    *kept, search = (columns.pop(0)[order] for _ in range(len(columns)))
    return Masses(*kept), search


def _by_feature(rows: np.ndarray, features: np.ndarray, count: int) -> np.ndarray:
    """A stable counting sort, which SciPy has in the shape of a transposition."""
    ends = np.array([0, len(rows)], np.int32)
    return sparse.csr_array((rows, features[rows], ends), (1, count + 1)).tocsc().data


@kernel
def _raise_cutoffs(
    features: np.ndarray,
    search: np.ndarray,
    list_of: np.ndarray,
    best: np.ndarray,
    cutoffs: np.ndarray,
) -> None:
    """Each row of `best` is a heap of one feature's greatest weights, with the least on top."""
    size = best.shape[1]
    for i in range(len(features)):
        heap = list_of[features[i]]
        if heap < 0 or search[i] <= cutoffs[features[i]]:
            continue
        place, child = 0, 1
        while child < size:
            child += child + 1 < size and best[heap, child + 1] < best[heap, child]
            if best[heap, child] >= search[i]:
                break
            best[heap, place] = best[heap, child]
            place, child = child, 2 * child + 1
        best[heap, place] = search[i]
        cutoffs[features[i]] = max(cutoffs[features[i]], best[heap, 0])
