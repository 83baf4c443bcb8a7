"""A text's weighed features, as `_hierdb.text_features` has them."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.postings import KINDS
from hierdb.blend.text.features import KIND_BITS, KIND_MASK, Found
from hierdb.jit import kernel

IDF, PEAK, LENGTH = range(3)


class Weighing(NamedTuple):
    """What decides how much a feature of a text counts, and whether the search reads it."""

    features: np.ndarray
    """For each, its idf, its greatest search weight and the length of its list, side by side."""
    emphasis: np.ndarray
    """Of each place in a text."""
    padding: float
    budget: float
    """Infinite for a search under a branch."""


class Query(NamedTuple):
    """Text i has the features from starts[i] to starts[i + 1], its stems first."""

    starts: np.ndarray
    ids: np.ndarray
    marks: np.ndarray
    """As in `Found`."""
    emphasis: np.ndarray
    scales: np.ndarray
    """1 / each text's norm, for each kind."""
    words: np.ndarray


@kernel
def weighed(found: Found, weighing: Weighing) -> Query:
    """Features with an idf of 0, which only a held-out fold has, count as unknown."""
    found_starts, found_ids, found_marks, words = found
    features, emphasis, padding, _ = weighing
    starts, scales = np.zeros(len(found_starts), np.int64), np.zeros((len(words), KINDS))
    room = found_starts[-1] - found_starts[0] + 1
    ids, marks, stress = np.empty(room, np.int32), np.empty(room, np.uint16), np.empty(room)
    total = np.uint64(0)
    for text in range(len(words)):
        for i in range(np.uint64(found_starts[text]), np.uint64(found_starts[text + 1])):
            ids[total], marks[total] = found_ids[i], found_marks[i]
            stress[total] = emphasis[found_marks[i] >> KIND_BITS]
            idf = features[np.uint32(found_ids[i]), IDF]
            scales[text, found_marks[i] & KIND_MASK] += (stress[total] * idf) ** 2
            total += np.uint64(idf > 0)
        for kind in range(KINDS):
            scales[text, kind] = 1 / np.sqrt(padding * padding + scales[text, kind])
        starts[text + 1] = total
    return Query(starts, ids, marks, stress, scales, words)
