"""A text's candidates, as `_hierdb.blend_search` finds them."""

import numpy as np

from hierdb.blend.index.postings import Postings, Scratch
from hierdb.blend.index.query import LENGTH, PEAK, Query, Weighing
from hierdb.blend.spec import CONSTANTS
from hierdb.blend.text.features import KIND_MASK, MOST_FEATURES
from hierdb.jit import inlined, kernel, prefetch
from hierdb.limits import MAX_CATEGORIES

_SCORE_SCALE, _ID_ROOM = CONSTANTS["search_resolution"], MAX_CATEGORIES + 1


@kernel
def search(
    query: Query,
    weighing: Weighing,
    postings: Postings,
    allowed: np.ndarray,
    count: int,
    scratch: Scratch,
) -> np.ndarray:
    """The best `count` allowed categories of each text, or -1 where there are fewer."""
    text_starts, ids, marks, emphasis, scales, _ = query
    features, _, _, budget = weighing
    starts, categories, weights, _ = postings
    totals, touched, _, _, chosen, _ = scratch
    candidates, keys = np.empty((len(scales), count), np.int32), np.empty(count, np.int64)
    worths = np.empty(MOST_FEATURES)
    for text in range(len(scales)):
        # Which features are worth their rows, as in `_hierdb.searched_features`.
        first, end = np.uint64(text_starts[text]), np.uint64(text_starts[text + 1])
        rows = promise = best = 0.0
        for i in range(first, end):
            feature, unit = np.uint32(ids[i]), emphasis[i] * scales[text, marks[i] & KIND_MASK]
            length = features[feature, LENGTH]
            worths[i - first] = worth = unit * features[feature, PEAK] / length if length else -1
            rows, best, promise = rows + length, max(best, worth), promise + worth * length
        least = min(promise / (budget + rows / 2), best / 2) if budget < np.inf else -np.inf
        kept = np.uint64(0)
        for i in range(first, end):
            chosen[kept] = i
            kept += np.uint64(worths[i - first] >= least)

        for k in range(kept):
            prefetch(categories, starts[np.uint32(ids[chosen[k]])])
            prefetch(weights, starts[np.uint32(ids[chosen[k]])])
        seen = np.uint64(0)
        for k in range(kept):
            i = chosen[k]
            feature, unit = np.uint32(ids[i]), emphasis[i] * scales[text, marks[i] & KIND_MASK]
            for row in range(starts[feature], starts[feature + np.uint32(1)]):
                category = touched[seen] = categories[row]
                seen += np.uint64(totals[category] == 0)
                totals[category] += unit * weights[row]
        _take_best(totals, touched, seen, allowed, keys)
        for i in range(count):
            candidates[text, i] = ranked_id(keys[i])
    return candidates


@inlined
def _take_best(
    totals: np.ndarray, touched: np.ndarray, seen: int, allowed: np.ndarray, keys: np.ndarray
) -> None:
    """Fill `keys` with the rank keys of the best categories touched, and clear their totals."""
    for i in range(len(keys)):
        keys[i] = -1
    floor = 0.0
    for i in range(seen):
        category = touched[i]
        total, totals[category] = totals[category], 0
        if total > floor and allowed[category]:
            keep_largest(keys, rank_key(np.int64(total * _SCORE_SCALE + 0.5), category))
            floor = max(0, keys[len(keys) - 1] // _ID_ROOM - 1) * (1 / _SCORE_SCALE)


@inlined
def rank_key(score: int, id: int) -> int:
    """One number that sorts by score, and then puts the lower id first."""
    return score * _ID_ROOM + _ID_ROOM - 1 - id


@inlined
def ranked_id(key: int) -> int:
    return _ID_ROOM - 1 - key % _ID_ROOM if key >= 0 else -1


@inlined
def keep_largest(descending: np.ndarray, key: int) -> None:
    """It has no branch to mispredict."""
    for i in range(len(descending) - 1, 0, -1):
        descending[i] = max(descending[i], min(descending[i - 1], key))
    descending[0] = max(descending[0], key)
