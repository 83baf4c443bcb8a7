"""Train vectors by AdaGrad, on the softmax over a text's category and its negatives.

    text     = its fixed part + the sum of its features' vectors
    category = its own vector + one for each ancestor
    logit    = SHARPNESS * cosine(text, category)

The constants were chosen on held-out parts of the benchmark sets' training splits. Halving or
doubling any of them moves accuracy by about 0.3 points.
"""

from typing import NamedTuple

import numpy as np

from hierdb.jit import inlined_summing, summing

SHARPNESS, NEGLIGIBLE = 12.0, 0.02
FEATURE_STEP, CATEGORY_STEP, ANCESTOR_STEP = 0.35, 0.2, 0.1
FEATURE_SQUARE, CATEGORY_SQUARE = 0.003, 0.05
"""Where AdaGrad's sums start."""


class Texts(NamedTuple):
    fixed: np.ndarray
    starts: np.ndarray
    features: np.ndarray
    """Text i has those from starts[i] to starts[i + 1]."""
    categories: np.ndarray
    negatives: np.ndarray
    importance: np.ndarray


class Trained(NamedTuple):
    """Vectors under training. One whose sum of squares is infinite stays as it is."""

    vectors: np.ndarray
    squares: np.ndarray


def descend(
    texts: Texts,
    chosen: np.ndarray,
    passes: int,
    features: Trained,
    factors: np.ndarray,
    categories: Trained,
    lineages: np.ndarray,
) -> np.ndarray:
    """Train `features` in place on the `chosen` texts, and return the categories' unit vectors.

    A feature counts `factors` times its vector. Those of the ancestors in `lineages` start at 0.
    """
    size, random = len(lineages), np.random.default_rng(0)
    vectors = np.vstack([categories.vectors, np.zeros_like(categories.vectors)])
    squares = np.append(categories.squares, np.full(size, CATEGORY_SQUARE, np.float32))
    own = np.arange(size, dtype=np.int32)[:, None]
    nodes = np.hstack([own, np.where((lineages >= 0) & (lineages != own), lineages + size, -1)])
    order = np.concatenate([random.permutation(chosen) for _ in range(passes)])
    return _descend(texts, order, features, factors, Trained(vectors, squares), nodes)


@summing
def _descend(
    texts: Texts,
    order: np.ndarray,
    features: Trained,
    factors: np.ndarray,
    nodes: Trained,
    parts: np.ndarray,
) -> np.ndarray:
    fixed, starts, ids, truths, negatives, importance = texts
    vectors, squares = features
    node_vectors, node_squares = nodes
    units, lengths = np.zeros((len(parts), fixed.shape[1]), np.float32), np.ones(len(parts))
    work = np.zeros((3, fixed.shape[1]), np.float32)  # the text, its gradient, a category's
    rivals = np.empty(negatives.shape[1] + 1, np.int64)
    cosines, errors = np.empty(len(rivals)), np.empty(len(rivals))
    for step in range(len(order)):
        # A category is summed again when it moves, and now and then for its ancestors' moves.
        for category in range(len(parts) if step % max(1024, len(parts)) == 0 else 0):
            lengths[category] = _compose(units, category, node_vectors, parts)
        text, rate = order[step], 1 - step / len(order)
        _set(work, 0, 1.0, fixed, text)
        for i in range(starts[text], starts[text + 1]):
            _add(work, 0, factors[ids[i]], vectors, ids[i])
        length = _normalise(work, 0)

        rivals[0], count, total = truths[text], 1, 0.0
        for i in range(negatives.shape[1]):
            rivals[count] = negatives[text, i]
            count += negatives[text, i] >= 0
        for i in range(count):
            cosines[i] = _dot(work, 0, units, rivals[i])
            errors[i] = np.exp(SHARPNESS * cosines[i])
            total += errors[i]
        errors[0] -= total
        if -errors[0] < NEGLIGIBLE * total:
            continue

        _set(work, 1, 0.0, work, 0)
        for i in range(count):
            if abs(errors[i]) < NEGLIGIBLE * total:
                continue
            category, error = rivals[i], errors[i] / total * importance[text]
            _add(work, 1, error / length, units, category)
            _add(work, 1, -error / length * cosines[i], work, 0)
            _set(work, 2, error / lengths[category], work, 0)
            _add(work, 2, -error / lengths[category] * cosines[i], units, category)
            square = _dot(work, 2, work, 2)
            for level in range(parts.shape[1]):
                node, size = parts[category, level], ANCESTOR_STEP if level else CATEGORY_STEP
                if node >= 0:
                    node_squares[node] += square
                    _add(node_vectors, node, -rate * size / np.sqrt(node_squares[node]), work, 2)
            lengths[category] = _compose(units, category, node_vectors, parts)
        square = _dot(work, 1, work, 1)
        for i in range(starts[text], starts[text + 1]):
            feature, factor = ids[i], factors[ids[i]]
            squares[feature] += factor * factor * square
            size = rate * FEATURE_STEP * factor / np.sqrt(squares[feature])
            if size:
                _add(vectors, feature, -size, work, 1)
    for category in range(len(parts)):
        _compose(units, category, node_vectors, parts)
    return units


@inlined_summing
def _compose(units: np.ndarray, category: int, vectors: np.ndarray, parts: np.ndarray) -> float:
    """Write a category's unit vector, and return the length that it had."""
    _set(units, category, 1.0, vectors, parts[category, 0])
    for level in range(1, parts.shape[1]):
        if parts[category, level] >= 0:
            _add(units, category, 1.0, vectors, parts[category, level])
    return _normalise(units, category)


@inlined_summing
def _normalise(rows: np.ndarray, i: int) -> float:
    length = np.sqrt(1e-4 + _dot(rows, i, rows, i))
    for at in range(np.uint64(rows.shape[1])):
        rows[np.uint64(i), at] *= np.float32(1 / length)
    return length


@inlined_summing
def _set(target: np.ndarray, i: int, factor: float, source: np.ndarray, j: int) -> None:
    for at in range(np.uint64(target.shape[1])):
        target[np.uint64(i), at] = np.float32(factor) * source[np.uint64(j), at]


@inlined_summing
def _add(target: np.ndarray, i: int, factor: float, source: np.ndarray, j: int) -> None:
    for at in range(np.uint64(target.shape[1])):
        target[np.uint64(i), at] += np.float32(factor) * source[np.uint64(j), at]


@inlined_summing
def _dot(first: np.ndarray, i: int, second: np.ndarray, j: int) -> np.float32:
    total = np.float32(0)
    for at in range(np.uint64(first.shape[1])):
        total += first[np.uint64(i), at] * second[np.uint64(j), at]
    return total
