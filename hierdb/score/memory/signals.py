"""Each candidate's signals, in the order of `_hierdb.blend_signals`."""

from typing import NamedTuple

import numba
import numpy as np

from hierdb.score.memory.features import KINDS, STEM, Found
from hierdb.score.memory.postings import Postings, Scratch, find_rows, mark, unmark

# The stored columns, each with the power of the text's norm that divides its sum.
OWN_COLUMNS = {
    "cosine": 1,
    "examples": 1,
    "covered": 2,
    "vote": 2,
    "name": 1,
    "name_covered": 0,
    "path": 1,
    "path_covered": 2,
}
BRANCH_COLUMNS = {"cosine": 1, "covered": 2}
RELATIVES = ("parent", "grandparent", "top")
TRAITS = ("size", "depth", "parent_size", "size_below")
NAMES = (
    "search",
    "trained",
    *(f"{kind}_{column}" for kind in ("stem", "pair", "gram") for column in OWN_COLUMNS),
    *(f"{relative}_{column}" for relative in RELATIVES for column in BRANCH_COLUMNS),
    *TRAITS,
    "shortness",
    "known_share",
)
"""Signals from outside, such as entities, follow these."""

_OWN_POWERS, _BRANCH_POWERS = tuple(OWN_COLUMNS.values()), tuple(BRANCH_COLUMNS.values())
_OWN, _BRANCH, _RELATIVES = len(OWN_COLUMNS), len(BRANCH_COLUMNS), len(RELATIVES)
_FIRST_OWN, _FIRST_BRANCH, _FIRST_TRAIT, _SHORTNESS = map(
    NAMES.index, ("stem_cosine", "parent_cosine", "size", "shortness")
)
_summing = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)


class Weights(NamedTuple):
    own: Postings
    branches: Postings
    relatives: np.ndarray
    traits: np.ndarray


@_summing
def gather(
    found: Found,
    scales: np.ndarray,
    candidates: np.ndarray,
    weights: Weights,
    scratch: Scratch,
    width: int,
) -> np.ndarray:
    """An array of texts by candidates by `width` signals. A text's candidates are distinct."""
    starts, ids, kinds, emphasis, words = found
    own, branches, relatives, traits = weights
    _, _, slots, hits = scratch
    texts, count = candidates.shape
    signals = np.zeros((texts, count, width))
    distinct, nodes = np.empty(count * _RELATIVES, np.int32), np.empty(count * _RELATIVES, np.int32)
    totals, sums = np.empty((count + 1, 2)), np.empty((KINDS, count + 1, _OWN))
    branch_sums = np.empty((len(nodes) + 1, _BRANCH))
    for text in range(texts):
        wanted = mark(candidates[text], slots, distinct)
        totals[:], sums[:] = 0, 0
        for i in range(starts[text], starts[text + 1]):
            kind, stress = kinds[i], emphasis[i]
            unit = stress * scales[text, kind]
            for hit in range(find_rows(own, ids[i], wanted, slots, hits)):
                row = hits[hit]
                slot = slots[own.categories[row]]
                totals[slot, 0] += unit * own.search[row]
                totals[slot, 1] += unit * own.trained[row]
                for column in range(_OWN):
                    sums[kind, slot, column] += stress * own.columns[row, column]
        for c in range(len(wanted)):
            signals[text, c, 0], signals[text, c, 1] = totals[c + 1, 0], totals[c + 1, 1]
            for kind in range(KINDS):
                for column in range(_OWN):
                    scaled = _scaled(
                        sums[kind, c + 1, column], scales[text, kind], _OWN_POWERS[column]
                    )
                    signals[text, c, _FIRST_OWN + kind * _OWN + column] = scaled
            for relation in range(_RELATIVES):
                nodes[c * _RELATIVES + relation] = relatives[wanted[c], relation]
        present = len(wanted)
        unmark(wanted, slots)

        wanted = mark(nodes[: present * _RELATIVES], slots, distinct)
        branch_sums[:], stems = 0, 0
        for i in range(starts[text], starts[text + 1]):
            if kinds[i] != STEM:
                break
            stems += 1
            for hit in range(find_rows(branches, ids[i], wanted, slots, hits)):
                row = hits[hit]
                for column in range(_BRANCH):
                    part = emphasis[i] * branches.columns[row, column]
                    branch_sums[slots[branches.categories[row]], column] += part
        for c in range(present):
            for relation in range(_RELATIVES):
                node = nodes[c * _RELATIVES + relation]
                for column in range(_BRANCH):
                    total = branch_sums[slots[node] if node >= 0 else 0, column]
                    scaled = _scaled(total, scales[text, STEM], _BRANCH_POWERS[column])
                    signals[text, c, _FIRST_BRANCH + relation * _BRANCH + column] = scaled
            for trait in range(traits.shape[1]):
                signals[text, c, _FIRST_TRAIT + trait] = traits[candidates[text, c], trait]
            signals[text, c, _SHORTNESS] = 1 / np.sqrt(words[text])
            signals[text, c, _SHORTNESS + 1] = stems / words[text]
        unmark(wanted, slots)
    return signals


@_summing
def _scaled(total: float, scale: float, power: int) -> float:
    return total * (scale if power >= 1 else 1.0) * (scale if power == 2 else 1.0)
