"""Weights that tell a text's category from its rivals: one for each row of the short lists.

Each starts at the search weight, and AdaGrad moves it on the softmax over a text's candidates.
This is TCLM's update carried to the lowest level.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.score.memory.features import Found
from hierdb.score.memory.index import Index, chunks, in_parallel
from hierdb.score.memory.postings import Postings, Scratch, find_rows, mark, unmark
from hierdb.score.memory.strings import Strings, kernel

SHARPNESS = 5.0
"""The logit of a search score of 1."""
MARGIN = 4.0
"""The counts already hold the training text, so its own category must win by this much."""
STEP, FIRST_SQUARE, NEGLIGIBLE = 0.5, 0.01, 0.003
TEXTS_AHEAD = 8192


class Hits(NamedTuple):
    """The rows that join some texts' features to their candidates. Slot 0 is the true category."""

    starts: np.ndarray
    rows: np.ndarray
    slots: np.ndarray
    units: np.ndarray


def train(
    index: Index, texts: Strings, truths: np.ndarray, passes: int, count: int, threads: int
) -> None:
    """Change the index's `trained` weights. The result does not depend on `threads`."""
    own = index.weights.own
    squares = np.full(len(own.trained), FIRST_SQUARE, np.float32)

    def hits(part: slice) -> Hits:
        found, scales, candidates = index.candidates(texts.sliced(part), count)
        return _hits(found, scales, candidates, truths[part], own, index.scratch())

    parts, random = chunks(texts.size), np.random.default_rng(0)
    for _ in range(passes):
        shuffled = [parts[i] for i in random.permutation(len(parts))]
        for some in chunks(len(parts), TEXTS_AHEAD // 256):
            for each in in_parallel(hits, shuffled[some], threads):
                _descend(each, count, own.trained, squares)


def learned(index: Index) -> pa.Table:
    """The rows (feature_id, category_id, learned) that training changed."""
    own = index.weights.own
    rows = np.flatnonzero(own.trained != own.search)
    features = np.searchsorted(own.starts, rows.astype(np.uint64), side="right") - 1
    return pa.table(
        {
            "feature_id": features.astype(np.int32),
            "category_id": own.categories[rows].astype(np.int32),
            "learned": own.trained[rows] - own.search[rows],
        }
    )


@kernel
def _hits(
    found: Found,
    scales: np.ndarray,
    candidates: np.ndarray,
    truths: np.ndarray,
    own: Postings,
    scratch: Scratch,
) -> Hits:
    text_starts, ids, kinds, emphasis, _ = found
    _, _, slot_of, matches = scratch
    count = candidates.shape[1]
    room = len(ids) * (count + 1)
    rows, slots, units = (
        np.empty(room, np.uint32),
        np.empty(room, np.uint8),
        np.empty(room, np.float32),
    )
    starts = np.zeros(len(truths) + 1, np.int64)
    nodes, distinct = np.empty(count + 1, np.int32), np.empty(count + 1, np.int32)
    total = 0
    for text in range(len(truths)):
        nodes[0] = truths[text]
        for c in range(count):
            nodes[c + 1] = candidates[text, c]
        wanted = mark(nodes, slot_of, distinct)
        for i in range(text_starts[text], text_starts[text + 1]):
            for match in range(find_rows(own, ids[i], wanted, slot_of, matches)):
                rows[total] = matches[match]
                slots[total] = slot_of[own.categories[matches[match]]] - 1
                units[total] = emphasis[i] * scales[text, kinds[i]]
                total += 1
        starts[text + 1] = total
        unmark(wanted, slot_of)
    return Hits(starts, rows, slots, units)


@kernel
def _descend(hits: Hits, count: int, weights: np.ndarray, squares: np.ndarray) -> None:
    starts, rows, slots, units = hits
    scores, errors = np.empty(count + 1), np.empty(count + 1)
    for text in range(len(starts) - 1):
        scores[:], present = 0, 1
        for hit in range(starts[text], starts[text + 1]):
            scores[slots[hit]] += SHARPNESS * units[hit] * weights[rows[hit]]
            present = max(present, slots[hit] + 1)
        scores[0] -= MARGIN
        highest, total = scores[:present].max(), 0.0
        for slot in range(present):
            errors[slot] = np.exp(scores[slot] - highest)
            total += errors[slot]
        errors[0] -= total
        if -errors[0] < NEGLIGIBLE * total:
            continue
        for hit in range(starts[text], starts[text + 1]):
            error = errors[slots[hit]] / total
            if abs(error) >= NEGLIGIBLE:
                gradient = error * units[hit]
                squares[rows[hit]] += gradient**2
                weights[rows[hit]] -= STEP / SHARPNESS * gradient / np.sqrt(squares[rows[hit]])
