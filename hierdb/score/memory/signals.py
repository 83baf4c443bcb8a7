"""Each candidate's signals, in the order of `_hierdb.blend_signals`."""

from typing import NamedTuple

import numpy as np

from hierdb.jit import row_adder, summing
from hierdb.score.memory.features import KINDS, STEM
from hierdb.score.memory.postings import Postings, Query, Scratch, join, mark, unmark

# The stored columns, each with the power of the text's norm that divides its sum. The first two
# are summed over all kinds of feature, and the others for each kind.
OWN_COLUMNS = {
    "search": 1,
    "trained": 1,
    "cosine": 1,
    "covered": 2,
    "vote": 2,
    "name_covered": 0,
    "addition_covered": 0,
    "path": 1,
}
BRANCH_COLUMNS = ("cosine", "lift")
RELATIVES = ("parent", "grandparent", "second", "top")
TRAITS = (
    *("size", "depth", "parent_size", "size_below", "second_size", "top_size"),
    *("name_likeness", "usual_length"),
)
NAMES = (
    *list(OWN_COLUMNS)[:2],
    *(f"{kind}_{column}" for kind in ("stem", "pair", "gram") for column in list(OWN_COLUMNS)[2:]),
    *(f"{relative}_{column}" for relative in RELATIVES for column in BRANCH_COLUMNS),
    *TRAITS,
    *("length_gap", "shortness", "known_share"),
)
"""Signals from outside, such as entities, follow these."""

_POWERS = np.array(list(OWN_COLUMNS.values()))
_OWN, _BRANCH, _RELATIVES, _TRAITS = map(len, (OWN_COLUMNS, BRANCH_COLUMNS, RELATIVES, TRAITS))
_FIRST_BRANCH, _FIRST_TRAIT, _LENGTH_GAP = map(NAMES.index, ("parent_cosine", "size", "length_gap"))
_add_own, _add_branch = row_adder(_OWN), row_adder(_BRANCH)


class Weights(NamedTuple):
    own: Postings
    branches: Postings
    relatives: np.ndarray
    traits: np.ndarray


def gather(
    query: Query, candidates: np.ndarray, weights: Weights, scratch: Scratch, width: int
) -> np.ndarray:
    """An array of texts by candidates by `width` signals. A text's candidates are distinct."""
    signals = np.zeros((*candidates.shape, width))
    _own_signals(query, candidates, weights.own, scratch, signals)
    _other_signals(query, candidates, *weights[1:], scratch, signals)
    return signals


@summing
def _own_signals(
    query: Query, candidates: np.ndarray, own: Postings, scratch: Scratch, signals: np.ndarray
) -> None:
    starts, ids, kinds, emphasis, scales, _ = query
    _, categories, _, columns = own
    _, _, slots, _, rows, owners = scratch
    texts, count = candidates.shape
    sums = np.zeros((KINDS * (count + 1), _OWN))
    factors = np.zeros(_OWN)
    for text in range(texts):
        present = mark(candidates, text, scratch)
        for hit in range(join(own, ids, starts[text], starts[text + 1], present, scratch)):
            row, i = rows[hit], owners[hit]
            _add_own(
                sums, kinds[i] * (count + 1) + slots[categories[row]], emphasis[i], columns, row
            )
        unmark(present, scratch)
        for kind in range(KINDS):
            scale = scales[text, kind]
            for column in range(_OWN):
                factors[column] = (1.0, scale, scale * scale)[_POWERS[column]]
            for c in range(present):
                slot = kind * (count + 1) + c + 1
                for column in range(_OWN):
                    signal = column if column < 2 else column + kind * (_OWN - 2)
                    signals[text, c, signal] += sums[slot, column] * factors[column]
                    sums[slot, column] = 0


@summing
def _other_signals(
    query: Query,
    candidates: np.ndarray,
    branches: Postings,
    relatives: np.ndarray,
    traits: np.ndarray,
    scratch: Scratch,
    signals: np.ndarray,
) -> None:
    starts, ids, kinds, emphasis, scales, words = query
    _, categories, _, columns = branches
    _, _, slots, _, rows, owners = scratch
    texts, count = candidates.shape
    nodes = np.empty((1, count * _RELATIVES), np.int32)
    sums = np.zeros((nodes.size + 1, _BRANCH))
    for text in range(texts):
        for c in range(count):
            category = candidates[text, c]
            for relation in range(_RELATIVES):
                nodes[0, c * _RELATIVES + relation] = (
                    relatives[category, relation] if category >= 0 else -1
                )
        marked, first, stems = mark(nodes, 0, scratch), starts[text], 0
        while first + stems < starts[text + 1] and kinds[first + stems] == STEM:
            stems += 1
        for hit in range(join(branches, ids, first, first + stems, marked, scratch)):
            unit = emphasis[owners[hit]] * scales[text, STEM]
            _add_branch(sums, slots[categories[rows[hit]]], unit, columns, rows[hit])

        length, shortness = np.log(1.0 + words[text]), 1 / np.sqrt(max(1, words[text]))
        for c in range(count):
            if candidates[text, c] < 0:
                break
            for relation in range(_RELATIVES):
                node = nodes[0, c * _RELATIVES + relation]
                for column in range(_BRANCH):
                    total = sums[slots[node] if node >= 0 else np.uint32(0), column]
                    signals[text, c, _FIRST_BRANCH + relation * _BRANCH + column] = total
            for trait in range(_TRAITS):
                signals[text, c, _FIRST_TRAIT + trait] = traits[candidates[text, c], trait]
            signals[text, c, _LENGTH_GAP] = abs(signals[text, c, _LENGTH_GAP - 1] - length)
            signals[text, c, _LENGTH_GAP + 1] = shortness
            signals[text, c, _LENGTH_GAP + 2] = stems / max(1, words[text])
        for slot in range(marked + 1):
            for column in range(_BRANCH):
                sums[slot, column] = 0
        unmark(marked, scratch)
