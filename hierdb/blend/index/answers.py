"""From candidates to answers, as `sql/score/answers.sql` has it."""

from typing import NamedTuple

import numpy as np

from hierdb.jit import inlined, kernel


class Tree(NamedTuple):
    parents: np.ndarray
    depths: np.ndarray
    reach: np.ndarray
    """The table back_off, by depth; 0 for a search under a branch."""
    least_found: float


@kernel
def choose(
    candidates: np.ndarray,
    confidences: np.ndarray,
    tree: Tree,
    k: int,
    min_confidence: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's best k categories and their confidences, with -1 where there are fewer."""
    texts, width = candidates.shape
    chosen, sure = np.full((texts, min(k, width)), -1, np.int32), np.zeros((texts, min(k, width)))
    rounded = np.empty(width)
    for text in range(texts):
        for i in range(width):
            rounded[i] = _rounded(confidences[text, i]) if candidates[text, i] >= 0 else -1
        for rank in range(min(k, width)):
            best = 0
            for i in range(1, width):
                if rounded[i] > rounded[best] or (
                    rounded[i] == rounded[best] and candidates[text, i] < candidates[text, best]
                ):
                    best = i
            if rounded[best] >= min_confidence:
                chosen[text, rank], sure[text, rank] = candidates[text, best], rounded[best]
                rounded[best] = -1
                continue
            if rank == 0 and rounded[best] >= 0:
                chosen[text, 0], sure[text, 0] = _back_off(
                    candidates[text], confidences[text], best, tree, min_confidence
                )
            break
    return chosen, sure


@kernel
def _back_off(
    candidates: np.ndarray,
    confidences: np.ndarray,
    best: int,
    tree: Tree,
    min_confidence: float,
) -> tuple[int, float]:
    """The deepest node at or above the best candidate that is likely enough, or -1."""
    parents, depths, reach, least_found = tree
    risen, found = candidates.copy(), confidences.sum()
    node, missing = candidates[best], (1 - found) * (_rounded(found) >= least_found)
    while node >= 0:
        inside = 0.0
        for i in range(len(risen)):
            while risen[i] >= 0 and depths[risen[i]] > depths[node]:
                risen[i] = parents[risen[i]]
            inside += confidences[i] * (risen[i] == node)
        likely = inside + missing * reach[depths[node]] * (inside / found) ** 2
        likely = _rounded(min(1.0, likely))
        if likely >= min_confidence:
            return node, likely
        node = parents[node]
    return -1, 0.0


@inlined
def _rounded(confidence: float) -> float:
    return np.floor(confidence * 1e6 + 0.5) / 1e6
