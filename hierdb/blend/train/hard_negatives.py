"""Weights that tell a text's category from its hard negatives, the other candidates.

There is one for each row of the short lists. It starts at the search weight, and AdaGrad moves it
on the softmax over a text's candidates. This is TCLM's update carried to the lowest level.
"""

from itertools import batched
from typing import NamedTuple

import numpy as np

from hierdb.blend.index.index import Index
from hierdb.blend.index.postings import Postings, Scratch, join, mark, unmark
from hierdb.blend.index.query import Query
from hierdb.blend.text.features import KIND_MASK
from hierdb.blend.train.corpus import Examples
from hierdb.jit import kernel
from hierdb.parallel import chunks, in_parallel

SHARPNESS = 5.0
"""The logit of a search score of 1."""
MARGIN = 4.0
"""The counts already hold the training text, so its own category must win by this much."""
STEP, FIRST_SQUARE, NEGLIGIBLE = 1.5, 0.002, 0.003
USUAL_EMPHASIS = 2.4
"""A step takes this in place of a word's own emphasis, from which its place could be read back."""
PARTS_KEPT = 16
"""Finding hits costs more than learning from them, so those of so many parts serve all passes."""


class Hits(NamedTuple):
    """The rows that join some texts' features to their candidates. Slot 0 is the true category."""

    starts: np.ndarray
    rows: np.ndarray
    slots: np.ndarray
    emphasis: np.ndarray
    scales: np.ndarray


class Progress(NamedTuple):
    keys: np.ndarray
    learned: np.ndarray
    squares: np.ndarray


class Trainer:
    """Trains `weights`, one for each row of an index. The threads do not change the result."""

    def __init__(self, index: Index, candidates: int, threads: int) -> None:
        self._index, self._count, self._threads = index, candidates, threads
        self._own = index.weights.own
        self.weights = self._own.search.copy()
        self._squares = np.full(len(self.weights), FIRST_SQUARE, np.float32)

    def train(self, examples: Examples, passes: int) -> None:
        def hits(part: slice) -> tuple[Hits, np.ndarray]:
            query, candidates = self._index.search(examples.found.sliced(part), self._count)
            truths, splits = examples.categories[part], examples.splits[part]
            texts = np.diff(splits, prepend=splits[0]).astype(bool).cumsum()  # one split, one text
            nodes = np.column_stack([truths, negatives(candidates, truths, texts)])
            roomy = _hits(query, nodes, self._own, self._index.scratch())
            return Hits(*map(np.copy, roomy)), examples.weights[part]

        parts, random = chunks(len(examples.splits), 1024), np.random.default_rng(0)
        shuffled = [parts[i] for i in random.permutation(len(parts))]
        found = in_parallel(hits, shuffled, self._threads)
        for some in batched(found, PARTS_KEPT if passes > 1 else 1, strict=False):
            for i in np.concatenate([random.permutation(len(some)) for _ in range(passes)]):
                _descend(*some[i], self._count, self.weights, self._squares)

    def progress(self) -> Progress:
        rows = np.flatnonzero(self._squares != np.float32(FIRST_SQUARE))
        learned = self.weights[rows] - self._own.search[rows]
        return Progress(self._keys()[rows], learned, self._squares[rows])

    def resume(self, progress: Progress) -> None:
        """Go on from where training on another index of the same corpus ended."""
        rows, found = matched(self._keys(), progress.keys)
        self.weights[rows] += progress.learned[found]
        self._squares[rows] = progress.squares[found]

    def _keys(self) -> np.ndarray:
        return row_keys(self._own.features(), self._own.categories)


def negatives(candidates: np.ndarray, truths: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """The candidates, with -1 for any category of the same text. `texts` numbers them from 0."""
    is_right = candidates == truths[:, None]
    repeated = np.flatnonzero(np.bincount(texts)[texts] > 1)
    keys = row_keys(texts[repeated, None], candidates[repeated])
    is_right[repeated] = np.isin(keys, row_keys(texts[repeated], truths[repeated]))
    return np.where(is_right, -1, candidates)


def row_keys(features: np.ndarray, categories: np.ndarray) -> np.ndarray:
    return features.astype(np.int64) << 32 | categories


def matched(ascending: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the `keys` that `ascending` has stand in it, and which keys those are."""
    rows = np.searchsorted(ascending, keys)
    found = np.flatnonzero(rows < len(ascending))
    found = found[ascending[rows[found]] == keys[found]]
    return rows[found], found


@kernel
def _hits(query: Query, nodes: np.ndarray, own: Postings, scratch: Scratch) -> Hits:
    """Each row of `nodes` is a text's true category, then its candidates."""
    text_starts, ids, marks, emphasis, scales, _ = query
    room = text_starts[-1] * nodes.shape[1]
    rows, slots = np.empty(room, np.uint32), np.empty(room, np.uint8)
    stress, sizes = np.empty(room, np.float32), np.empty(room, np.float32)
    starts = np.zeros(len(nodes) + 1, np.int64)
    total = np.uint64(0)
    for text in range(len(nodes)):
        marked = mark(nodes, text, scratch)
        for hit in range(join(own, ids, text_starts[text], text_starts[text + 1], marked, scratch)):
            row, i = scratch.rows[hit], scratch.owners[hit]
            rows[total], slots[total] = row, scratch.slots[own.categories[row]] - 1
            stress[total], sizes[total] = emphasis[i], scales[text, marks[i] & KIND_MASK]
            total += np.uint64(1)
        starts[text + 1] = total
        unmark(marked, scratch)
    return Hits(starts, rows[:total], slots[:total], stress[:total], sizes[:total])


@kernel
def _descend(
    hits: Hits, importance: np.ndarray, count: int, weights: np.ndarray, squares: np.ndarray
) -> None:
    starts, rows, slots, emphasis, scales = hits
    scores, errors = np.empty(count + 1), np.empty(count + 1)
    for text in range(len(starts) - 1):
        for slot in range(count + 1):
            scores[slot] = 0
        hits_of_text, present = range(np.uint64(starts[text]), np.uint64(starts[text + 1])), 1
        for hit in hits_of_text:
            scores[slots[hit]] += SHARPNESS * emphasis[hit] * scales[hit] * weights[rows[hit]]
            present = max(present, slots[hit] + 1)
        scores[0] -= MARGIN
        highest, total = scores[0], 0.0
        for slot in range(present):
            highest = max(highest, scores[slot])
        for slot in range(present):
            errors[slot] = np.exp(scores[slot] - highest)
            total += errors[slot]
        errors[0] -= total
        if -errors[0] < NEGLIGIBLE * total:
            continue
        for hit in hits_of_text:
            error = errors[slots[hit]] / total
            if abs(error) >= NEGLIGIBLE:
                gradient = error * USUAL_EMPHASIS * scales[hit] * importance[text]
                squares[rows[hit]] += gradient * gradient
                weights[rows[hit]] -= STEP / SHARPNESS * gradient / np.sqrt(squares[rows[hit]])
