"""Examples are seldom a random sample, and the reranker must not learn how they were picked.

Picking multiplies a candidate's odds of being a held-out text's category, so it adds an offset to
its score. Training adds the offset too, and thereby leaves it out of what is learned. Where no
offset can make up for the picking, the examples are trusted less.

The constants were chosen on the training splits, by the ways of teaching in benchmarks/lessons.py.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression, minimize

from hierdb.blend.train.corpus import Corpus, Span
from hierdb.blend.train.held_out import HeldOut

LARGEST_SIZE = 8
"""Categories with this many examples or more count as alike."""
GUESS_SLACK = 0.3
"""A first guess's offset up to this size is put down to the prior's own faults."""
EASY_TEXTS = 400
"""With a third as many texts rightly guessed, half of what was learned is used."""


def size_offsets(corpus: Corpus, folds: Sequence[Span]) -> list[np.ndarray]:
    """For each fold, an offset for each category.

    In a random sample, a category with more examples outside a fold has more inside it too. With
    three examples of each it has fewer, and the smallest candidate would seem to be the right one.
    The offset is the log of a size's rate over the nearest rate that rises with size.
    """
    totals = np.bincount(corpus.categories[corpus.splits >= 0], minlength=len(corpus.listed))
    sizes, (held, categories) = [], np.zeros((2, LARGEST_SIZE + 1))
    for start, end in folds:
        rows = (corpus.splits >= start) & (corpus.splits < end)
        inside = np.bincount(corpus.categories[rows], minlength=len(totals))
        sizes.append(size := np.minimum(totals - inside, LARGEST_SIZE))
        counted = (size > 0) | corpus.listed
        held += np.bincount(size[counted], inside[counted], len(held))
        categories += np.bincount(size[counted], minlength=len(held))
    expected, met = np.zeros_like(held), categories > 0
    if met.any():
        rates = isotonic_regression(held[met] / categories[met], weights=categories[met]).x
        expected[met] = rates * categories[met]
    offsets = np.log((held + 0.5) / (expected + 0.5)).astype(np.float32)
    return [offsets[size] for size in sizes]


def with_guess_offsets(held_out: HeldOut, priors: np.ndarray) -> HeldOut:
    """Corrections are picked because the first guess was wrong, so among them it seldom is right.

    The offset is how much worse the prior's first guess does than its scores say, once they have
    been shifted to suit the texts.
    """
    first = np.arange(priors.shape[1]) == priors.argmax(axis=1, keepdims=True)

    odds, right = np.exp(priors), held_out.right.sum()
    of_first, of_others = (
        (odds * each).reshape(-1, held_out.rivals).sum(axis=1) for each in (first, ~first)
    )
    first_right = held_out.right[first].sum()

    def loss(values: np.ndarray) -> float:
        """`HeldOut.surprise`, less all that the two values leave as it is."""
        shift, offset = values
        totals = np.log1p(np.exp(shift) * (of_others + np.exp(offset) * of_first)).sum()
        return totals - shift * right - offset * first_right + (values**2).sum() / 8

    offset = min(0, minimize(loss, np.zeros(2)).x[1].round(2) + GUESS_SLACK)
    return held_out._replace(offsets=held_out.offsets + np.float32(offset) * first)


def trust(held_out: HeldOut, priors: np.ndarray, narrowness: float) -> float:
    """How far to move from the prior towards what the texts teach, from 0 to 1.

    It goes by the texts that the prior gets right. Corrections and doubtful rows have few of those,
    and say little about the easy texts that most feeds are made of.
    """
    easy = held_out.right[np.arange(len(priors)), priors.argmax(axis=1)].sum()
    return (easy / (easy + EASY_TEXTS)) ** 0.5 * (1 - narrowness) ** 2
