"""Each candidate's signals, as `_hierdb.candidate_signals` has them."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.postings import KINDS, Postings, Scratch, join, mark, unmark
from hierdb.blend.index.query import Query
from hierdb.blend.spec import BRANCH_WEIGHTS, COLUMN, RELATIVES, SIGNALS, STEM, TRAITS, WEIGHTS
from hierdb.blend.text.features import KIND_MASK
from hierdb.jit import prefetch, row_adder, subroutine

_OWN, _BRANCH, _RELATIVES, _TRAITS = map(len, (WEIGHTS, BRANCH_WEIGHTS, RELATIVES, TRAITS))
_add_own, _add_branch = row_adder(_OWN), row_adder(_BRANCH)

# The column of signals that each stored number goes to.
_SUMS = {(s.weight, s.kind, s.relative): COLUMN[s.name] for s in SIGNALS}
OWN_COLUMNS = np.array(
    [[_SUMS[w.name, k if w.by_kind else None, None] for w in WEIGHTS] for k in range(KINDS)]
)
BRANCH_COLUMNS = np.array(
    [[_SUMS[w.name, None, relative] for w in BRANCH_WEIGHTS] for relative in range(_RELATIVES)]
)
_TRAIT_COLUMNS = np.array([COLUMN[trait.name] for trait in TRAITS])
_USUAL_LENGTH, _LENGTH_GAP, _SHORTNESS, _KNOWN_SHARE = (
    COLUMN[name] for name in ("usual_length", "length_gap", "shortness", "known_share")
)
_AHEAD = np.uint64(32)  # hits, for which `Scratch` has room to spare
NORMS = np.array([weight.norm for weight in WEIGHTS])


class Weights(NamedTuple):
    own: Postings
    branches: Postings
    relatives: np.ndarray
    traits: np.ndarray


@subroutine
def own_signals(
    query: Query, candidates: np.ndarray, own: Postings, scratch: Scratch, signals: np.ndarray
) -> None:
    """`signals` is an array of texts by candidates by signals. A text's candidates are distinct."""
    starts, ids, marks, emphasis, scales, _ = query
    _, categories, _, columns = own
    _, _, slots, _, rows, owners = scratch
    texts, count = candidates.shape
    sums = np.zeros((KINDS * (count + 1), _OWN))
    factors = np.zeros(_OWN)
    for text in range(texts):
        present = mark(candidates, text, scratch)
        for hit in range(join(own, ids, starts[text], starts[text + 1], present, scratch)):
            row, i = rows[hit], owners[hit]
            prefetch(columns, np.uint64(rows[hit + _AHEAD]) * np.uint64(_OWN))
            slot = (marks[i] & KIND_MASK) * (count + 1) + slots[categories[row]]
            _add_own(sums, slot, emphasis[i], columns, row)
        unmark(present, scratch)
        for kind in range(KINDS):
            scale = scales[text, kind]
            for column in range(_OWN):
                factors[column] = (1.0, scale, scale * scale)[NORMS[column]]
            for c in range(present):
                slot = kind * (count + 1) + c + 1
                for column in range(_OWN):
                    signal = OWN_COLUMNS[kind, column]
                    signals[text, c, signal] += sums[slot, column] * factors[column]
                    sums[slot, column] = 0


@subroutine
def other_signals(
    query: Query, candidates: np.ndarray, weights: Weights, scratch: Scratch, signals: np.ndarray
) -> None:
    _, branches, relatives, traits = weights
    starts, ids, marks, emphasis, scales, sizes = query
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
        while first + stems < starts[text + 1] and marks[first + stems] & KIND_MASK == STEM:
            stems += 1
        for hit in range(join(branches, ids, first, first + stems, marked, scratch)):
            unit = emphasis[owners[hit]] * scales[text, STEM]
            _add_branch(sums, slots[categories[rows[hit]]], unit, columns, rows[hit])

        words = sizes[text]
        length, shortness = np.log(1.0 + words), 1 / np.sqrt(max(1, words))
        for c in range(count):
            if candidates[text, c] < 0:
                break
            for relation in range(_RELATIVES):
                node = nodes[0, c * _RELATIVES + relation]
                for column in range(_BRANCH):
                    total = sums[slots[node] if node >= 0 else np.uint32(0), column]
                    signals[text, c, BRANCH_COLUMNS[relation, column]] = total
            for trait in range(_TRAITS):
                signals[text, c, _TRAIT_COLUMNS[trait]] = traits[candidates[text, c], trait]
            signals[text, c, _LENGTH_GAP] = abs(signals[text, c, _USUAL_LENGTH] - length)
            signals[text, c, _SHORTNESS] = shortness
            signals[text, c, _KNOWN_SHARE] = stems / max(1, words)
        for slot in range(marked + 1):
            for column in range(_BRANCH):
                sums[slot, column] = 0
        unmark(marked, scratch)
