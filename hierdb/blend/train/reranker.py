"""Fit the reranker on held-out texts: the prior, plus as much as can be trusted of what they add.

Both parts see each signal, and its gap to the best candidate's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hierdb.blend.index.reranker import Reranker
from hierdb.blend.spec import COLUMN, MENTIONS, TRAITS
from hierdb.blend.train import network, selection
from hierdb.blend.train.calibration import calibration, rescaled
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.network import HIDDEN, Parameters
from hierdb.blend.train.prior import prior

FEWEST_TEXTS, MANY_TEXTS = 50, 8_000
"""Below the first nothing is learned, and from the second on the network hardly overfits."""
LUCK = 2
"""A log loss that is worse by less than this, a likelihood ratio of 7, may well be chance."""
_WIDTH = len(COLUMN)


class Taxonomy(NamedTuple):
    answers: int
    """How many categories can be answers."""
    lineages: np.ndarray
    """Categories by depth, padded with -1."""
    narrowness: float = 0
    """Of the examples; see sql/blend/train/narrowness.sql."""
    has_meanings: bool = False


def fit_reranker(held_out: HeldOut, taxonomy: Taxonomy, *, semantic: bool = False) -> Reranker:
    sources = ["vectors"] * taxonomy.has_meanings + ["embedding"] * semantic
    sources += ["mentions"] * held_out.multi_label
    untrained = prior_reranker(taxonomy.answers, sources, taxonomy.narrowness)
    texts, text_of = np.unique(held_out.splits, return_inverse=True)
    if len(texts) < FEWEST_TEXTS:
        return untrained
    priors = held_out.scores(untrained) + held_out.offsets
    trust = selection.trust(held_out, priors, taxonomy.narrowness)
    held_out = selection.with_guess_offsets(held_out, priors)

    def fitted(some: HeldOut) -> Reranker:
        return _added(untrained, _learned(some, untrained, taxonomy.lineages), trust)

    # It is too sure of the texts that it learned from, unless they are many. A twin that lacks a
    # quarter of them shows by how much, and whether learning helped at all.
    twin = reranker = fitted(held_out)
    judged = held_out
    if len(texts) < MANY_TEXTS:
        twin, judged = fitted(held_out.taken(text_of % 4 > 0)), held_out.taken(text_of % 4 == 0)
    losses = [judged.surprise(judged.scores(each) + judged.offsets) for each in (twin, untrained)]
    if losses[0] > losses[1] + LUCK:
        twin = reranker = untrained
    scale, shift = calibration(twin, judged)
    share = min(1, 2 * trust)  # two numbers need fewer texts than a network does
    return rescaled(reranker, 1 + share * (scale - 1), share * shift)


def prior_reranker(answers: int, sources: Sequence[str], narrowness: float = 0) -> Reranker:
    *linear, constant = prior(answers, sources, narrowness)
    weights, bias = np.zeros((2 * _WIDTH, HIDDEN + 2)), np.zeros(HIDDEN + 2)
    weights[:, -2:], bias[-2:] = np.outer(linear, [1, -1]), (constant, -constant)
    return Reranker(bias, weights[:_WIDTH], weights[_WIDTH:], np.append(np.zeros(HIDDEN), [1, -1]))


def _added(untrained: Reranker, learned: Parameters, share: float) -> Reranker:
    def as_units(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values[..., :-1], values[..., -1:] * [share, -share]], axis=-1)

    weights = as_units(learned.weights)
    return Reranker(
        untrained.bias + as_units(learned.bias),
        untrained.on_own + weights[:_WIDTH],
        untrained.on_best + weights[_WIDTH:],
        untrained.output + np.append(share * learned.output, [0, 0]),
    )


def _learned(held_out: HeldOut, untrained: Reranker, lineages: np.ndarray) -> Parameters:
    """What to add to the prior, for the signals as they come and then their maxima."""
    used = _WIDTH - len(MENTIONS) * (not held_out.multi_label)  # those signals come last
    signals, present = held_out.signals[:, :, :used], held_out.candidates >= 0
    best = signals.max(axis=1, where=present[:, :, None], initial=-np.inf, keepdims=True)
    inputs = np.concatenate([signals, signals - best], axis=2, dtype=np.float32)
    sample = inputs[::4][present[::4]]
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + np.tile(_least_spread()[:used], 2)
    inputs -= mean
    inputs /= spread
    priors = held_out.scores(untrained) + held_out.offsets
    base_scores = np.where(present, priors, -1e4).astype(np.float32)
    lists = network.Lists(inputs, base_scores, held_out.right, _nearness(held_out, lineages))
    weights, bias, output = network.trained(lists, held_out.rivals)
    weights = weights.astype(float) / spread[:, None]
    own, gap = (np.pad(each, ((0, _WIDTH - used), (0, 0))) for each in np.split(weights, 2))
    return Parameters(np.concatenate([own + gap, -gap]), bias - mean @ weights, output)


def _nearness(held_out: HeldOut, lineages: np.ndarray) -> np.ndarray:
    """The F1 of each candidate's path against the true one."""
    found, true = lineages[held_out.candidates], lineages[held_out.truths][:, None]
    shared = ((found == true) & (true >= 0)).sum(axis=2)
    return (2 * shared / ((found >= 0).sum(axis=2) + (true >= 0).sum(axis=2))).astype(np.float32)


def _least_spread() -> np.ndarray:
    """A signal that hardly varies now may do so for other texts, and must not blow up then."""
    wide = {"shortness", "length_gap", *(trait.name for trait in TRAITS)}
    return np.array([0.3 if name in wide else 0.03 for name in COLUMN], np.float32)
