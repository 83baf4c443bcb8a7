"""Cut each feature's list of categories down to the best, a block at a time."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from hierdb.blend.train.spool import Spool
from hierdb.blend.train.term_weights import TermWeights
from hierdb.jit import kernel


def pruned(
    blocks: Iterable[tuple[TermWeights, np.ndarray]],
    is_long: np.ndarray,
    uncut: np.ndarray,
    size: int,
    cutoffs: np.ndarray,
    spool: Spool,
) -> tuple[TermWeights, np.ndarray]:
    """The terms and search weights that reach their feature's cutoff, by feature and category.

    Raises `cutoffs` to the last of the best `size` weights. `uncut` features keep all their rows.
    """
    list_of = np.where(is_long, is_long.cumsum() - 1, -1).astype(np.int32)
    best = np.zeros((is_long.sum(), size), np.float32)

    def reach(features: np.ndarray, search: np.ndarray) -> np.ndarray:
        return np.flatnonzero((search >= cutoffs[features]) | uncut[features]).astype(np.int32)

    for terms, search in blocks:
        _raise_cutoffs(terms.features, search, list_of, best, cutoffs)
        rows = reach(terms.features, search)
        spool.append([column[rows] for column in (*terms, search)])

    kept = [reach(block[0], block[-1]) for block in spool]
    ends = np.cumsum([len(rows) for rows in kept])
    columns = [np.empty(ends[-1], column.dtype) for column in next(iter(spool))]
    for block, rows, end in zip(spool, kept, ends, strict=True):
        for column, part in zip(columns, block, strict=True):
            column[end - len(rows) : end] = part[rows]
    del kept
    order = _by_feature(columns[0], len(cutoffs))
    # One column at a time, so that only one is in memory twice.
    *fields, search = (columns.pop(0)[order] for _ in range(len(columns)))
    return TermWeights(*fields), search


def _by_feature(features: np.ndarray, count: int) -> np.ndarray:
    """A stable counting sort, which SciPy has in the shape of a transposition."""
    rows, ends = np.arange(len(features), dtype=np.int32), np.array([0, len(features)], np.int32)
    return sparse.csr_array((rows, features, ends), (1, count + 1)).tocsc().data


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
