"""From candidates to answers, as `sql/score/answers.sql` has it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.jit import inlined, kernel
from hierdb.paths import NOWHERE
from hierdb.score.engine import STATUSES
from hierdb.store.connection import Connection

_FILED, _BROADER, _REVIEW, _NO_EVIDENCE = range(len(STATUSES))


class Tree(NamedTuple):
    parents: np.ndarray
    depths: np.ndarray
    reach: np.ndarray
    """The table back_off, by depth; 0 for a search under a branch."""
    least_found: float
    nowhere: int
    """The id of the category (nowhere), or -1."""


def of_first_text(categories: np.ndarray, figures: np.ndarray) -> dict[int, float]:
    """Its categories' figures by id, in their order."""
    pairs = zip(categories[0].tolist(), figures[0].tolist(), strict=True)
    return {id: figure for id, figure in pairs if id >= 0}


def load_tree(connection: Connection, nodes: pa.Table) -> Tree:
    """`nodes` has the rows of `sql/blend/tree.sql`."""
    parents, depths = (np.array(nodes[name]) for name in ("parent_id", "depth"))
    rows = connection.execute("SELECT depth, reach, least_found FROM _hierdb.back_off").fetchall()
    reach = {depth: reach for depth, reach, _ in rows}
    by_depth = np.array([reach.get(depth, 0.0) for depth in range(depths.max() + 1)])
    least_found = max((least for *_, least in rows), default=1.0)
    return Tree(parents, depths, by_depth, least_found, nodes["category"].index(NOWHERE).as_py())


class Choices(NamedTuple):
    categories: np.ndarray
    """Texts by ranks, with -1 where there are fewer answers."""
    confidences: np.ndarray
    guesses: np.ndarray
    """Each text's best candidate, or -1."""
    guess_confidences: np.ndarray
    """Not rounded."""
    statuses: np.ndarray
    """By their place in `STATUSES`."""

    @classmethod
    def joined(cls, parts: Sequence[Choices]) -> Choices:
        width = max(part.categories.shape[1] for part in parts)
        return cls(
            *map(np.concatenate, zip(*(part._widened(width) for part in parts), strict=True))
        )

    def _widened(self, width: int) -> Choices:
        if not (more := width - self.categories.shape[1]):
            return self
        return self._replace(
            categories=np.pad(self.categories, ((0, 0), (0, more)), constant_values=-1),
            confidences=np.pad(self.confidences, ((0, 0), (0, more))),
        )


@kernel
def choose(
    candidates: np.ndarray,
    confidences: np.ndarray,
    tree: Tree,
    k: int,
    threshold: float,
    backs_off: bool,
) -> tuple[np.ndarray, ...]:
    """The fields of `Choices`."""
    texts, width = candidates.shape
    chosen, sure = np.full((texts, min(k, width)), -1, np.int32), np.zeros((texts, min(k, width)))
    guesses, likely = np.full(texts, -1, np.int32), np.zeros(texts)
    statuses, left = np.full(texts, _NO_EVIDENCE, np.int8), np.empty(width)
    for text in range(texts):
        best = first_place(candidates, confidences, text, left)
        if left[best] < 0:
            continue
        guesses[text], likely[text] = candidates[text, best], confidences[text, best]
        statuses[text] = _REVIEW
        if guesses[text] == tree.nowhere:
            continue
        if left[best] >= threshold:
            statuses[text], rank = _FILED, 0
            while rank < min(k, width) and left[best] >= threshold:
                if candidates[text, best] != tree.nowhere:
                    chosen[text, rank], sure[text, rank] = candidates[text, best], left[best]
                    rank += 1
                left[best] = -1
                best = _best(candidates, text, left) if rank < k else best
        elif backs_off:
            chosen[text, 0], sure[text, 0] = _back_off(
                candidates[text], confidences[text], best, tree, threshold
            )
            statuses[text] = _BROADER if chosen[text, 0] >= 0 else _REVIEW
    return chosen, sure, guesses, likely, statuses


@inlined
def first_place(
    candidates: np.ndarray, confidences: np.ndarray, text: int, left: np.ndarray
) -> int:
    """Where a text's best candidate is. `left` gets the rounded confidences, and -1 for none."""
    for i in range(len(left)):
        left[i] = _rounded(confidences[text, i]) if candidates[text, i] >= 0 else -1
    return _best(candidates, text, left)


@inlined
def _best(candidates: np.ndarray, text: int, left: np.ndarray) -> int:
    best = 0
    for i in range(1, len(left)):
        is_tied = left[i] == left[best] and candidates[text, i] < candidates[text, best]
        if left[i] > left[best] or is_tied:
            best = i
    return best


@kernel
def _back_off(
    candidates: np.ndarray,
    confidences: np.ndarray,
    best: int,
    tree: Tree,
    min_confidence: float,
) -> tuple[int, float]:
    """The deepest node at or above the best candidate that is likely enough, or -1."""
    parents, depths, reach, least_found, _ = tree
    risen, found = candidates.copy(), confidences.sum()
    node, missing = candidates[best], (1 - found) * (_rounded(found) >= least_found)
    while node >= 0:
        inside = 0.0
        for i in range(len(risen)):
            while risen[i] >= 0 and depths[risen[i]] > depths[node]:
                risen[i] = parents[risen[i]]
            inside += confidences[i] * (risen[i] == node)
        missed = missing * reach[depths[node]] * (inside / found) ** 2
        likely = _rounded(min(1.0, inside + missed * (node != candidates[best])))
        if likely >= min_confidence:
            return node, likely
        node = parents[node]
    return -1, 0.0


@inlined
def _rounded(confidence: float) -> float:
    return np.floor(confidence * 1e6 + 0.5) / 1e6
