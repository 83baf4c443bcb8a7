"""Fit the reranker that chooses among the candidates, on held-out texts.

It is the prior, plus what the texts add to it: one hidden layer and a linear term. Both see each
signal and its gap to the best candidate's.
"""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from hierdb.blend.index.reranker import UNITS, Reranker
from hierdb.blend.spec import COLUMN, TRAITS
from hierdb.blend.train.calibration import calibration, rescaled
from hierdb.blend.train.prior import prior

HIDDEN = UNITS - 2  # two units pass the linear term on: x = max(0, x) - max(0, -x)
FEWEST_TEXTS, MANY_TEXTS = 50, 10_000
BATCH, PASSES, FEWEST_STEPS, MOST_STEPS = 32, 25, 300, 3000
RATE, DECAY = 0.01, 0.15
NEARNESS_REWARD = 3
PENALTY = 5000
"""Divided by the number of texts squared, so that a few texts move the prior only a little."""


class HeldOut(NamedTuple):
    candidates: np.ndarray
    """Texts by candidates, with -1 where there are fewer."""
    signals: np.ndarray
    truths: np.ndarray
    unseen: np.ndarray
    """False for the few texts that the fold's model was trained on."""

    def taken(self, rows: np.ndarray) -> "HeldOut":
        return HeldOut(*(each[rows] for each in self))


class Taxonomy(NamedTuple):
    answers: int
    """How many categories can be answers."""
    lineages: np.ndarray
    """Categories by depth, padded with -1."""


def fit_reranker(held_out: HeldOut, taxonomy: Taxonomy, *, semantic: bool = False) -> Reranker:
    reranker = _uncalibrated(held_out, taxonomy, semantic)
    texts = len(held_out.truths)
    if texts < FEWEST_TEXTS:
        return reranker
    # It is too sure of the texts that it learned from, unless they are many. A twin that lacks a
    # quarter of them shows by how much.
    twin, judged = reranker, held_out.unseen
    if texts < MANY_TEXTS:
        judged = judged & (judged.cumsum() % 4 == 1)
        twin = _uncalibrated(held_out.taken(~judged), taxonomy, semantic)
    return rescaled(reranker, *calibration(twin, *held_out.taken(judged)[:3]))


def _uncalibrated(held_out: HeldOut, taxonomy: Taxonomy, semantic: bool) -> Reranker:
    width = held_out.signals.shape[2]
    linear, constant = prior(width, taxonomy.answers, semantic)
    # Columns are the hidden units, then the linear term. Rows are the signals, then their maxima.
    weights, bias = np.zeros((2 * width, HIDDEN + 1)), np.zeros(HIDDEN + 1)
    output = np.zeros(HIDDEN)
    if len(held_out.truths) >= FEWEST_TEXTS:
        with threadpool_limits(1):  # on matrices this small, threads only wait for each other
            weights, bias, output = _learn(held_out, taxonomy, linear, constant)
    weights[:, -1] += linear
    bias[-1] += constant
    weights = np.ascontiguousarray(np.column_stack([weights, -weights[:, -1]]))
    bias, output = np.append(bias, -bias[-1]), np.append(output, [1, -1])
    return Reranker(bias, weights[:width], weights[width:], output)


def _learn(
    held_out: HeldOut, taxonomy: Taxonomy, linear: np.ndarray, constant: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What to add to the prior, for signals as they come."""
    candidates, signals, truths, _ = held_out
    width, present = signals.shape[2], candidates >= 0
    best = signals.max(axis=1, where=present[:, :, None], initial=-np.inf, keepdims=True)
    priors = signals @ linear[:width] + best @ linear[width:] + constant
    inputs = np.concatenate([signals, signals - best], axis=2, dtype=np.float32)
    sample = inputs[::4][present[::4]]
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + _least_spread(width)
    inputs -= mean
    inputs /= spread
    offsets = np.where(present, priors, -1e4).astype(np.float32)
    right, nearness = candidates == truths[:, None], _nearness(held_out, taxonomy.lineages)
    weights, bias, output = _descend(inputs, offsets, right, nearness)
    weights = weights.astype(float) / spread[:, None]
    own, gap = weights[:width], weights[width:]
    return np.concatenate([own + gap, -gap]), bias - mean @ weights, output.astype(float)


def _nearness(held_out: HeldOut, lineages: np.ndarray) -> np.ndarray:
    """The F1 of each candidate's path against the true one."""
    found, true = lineages[held_out.candidates], lineages[held_out.truths][:, None]
    shared, lengths = (
        (found == true) & (true >= 0),
        (found >= 0).sum(axis=2) + (true >= 0).sum(axis=2),
    )
    return (2 * shared.sum(axis=2) / lengths).astype(np.float32)


def _least_spread(width: int) -> np.ndarray:
    """A signal that hardly varies now may do so for other texts, and must not blow up then."""
    floors = np.full(width, 0.03, np.float32)
    floors[[COLUMN[name] for name in (*(t.name for t in TRAITS), "shortness", "length_gap")]] = 0.3
    return np.tile(floors, 2)


def _descend(
    inputs: np.ndarray, offsets: np.ndarray, right: np.ndarray, nearness: np.ndarray
) -> list[np.ndarray]:
    """AdamW on the softmax over each text's candidates and "none of them".

    The candidates' expected `nearness` is rewarded too, so that a miss stays in the right branch.
    """
    texts, _, width = inputs.shape
    random = np.random.default_rng(0)
    shapes = (width, HIDDEN + 1), (HIDDEN + 1,), (HIDDEN,)
    weights, bias, output = parameters = [np.zeros(shape, np.float32) for shape in shapes]
    weights[:, :HIDDEN] = random.normal(0, width**-0.5, (width, HIDDEN))
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    steps = min(MOST_STEPS, max(FEWEST_STEPS, PASSES * texts // BATCH))
    order = np.concatenate([random.permutation(texts) for _ in range(steps * BATCH // texts + 1)])
    penalty = PENALTY / texts**2
    for step in range(steps):
        batch = order[step * BATCH : (step + 1) * BATCH]
        x = inputs[batch].reshape(-1, width)
        units = x @ weights + bias
        hidden = np.maximum(units[:, :HIDDEN], 0)
        scores = offsets[batch] + (hidden @ output + units[:, -1]).reshape(BATCH, -1)
        shift = scores.max(axis=1, keepdims=True, initial=0)
        odds = np.exp(np.maximum(scores - shift, -25))  # tinier floats are slow
        errors = odds / (np.exp(-shift) + odds.sum(axis=1, keepdims=True)) - right[batch]
        shares, near = odds / odds.sum(axis=1, keepdims=True), nearness[batch]
        errors -= NEARNESS_REWARD * shares * (near - (shares * near).sum(axis=1, keepdims=True))
        errors = errors.reshape(-1, 1) / BATCH
        at_units = np.concatenate([errors * output * (hidden > 0), errors], axis=1)
        gradients = (
            x.T @ at_units + penalty * weights,
            at_units.sum(axis=0),
            hidden.T @ errors[:, 0] + penalty * output,
        )

        rate = RATE * min(1, 2 * (1 - step / steps))
        unbiased = (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        for value, slope, mean, square in zip(parameters, gradients, means, squares, strict=True):
            slope += 1e-12  # keeps an idle unit's floats from growing tiny
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            value -= rate * (unbiased * mean / (np.sqrt(square) + 1e-6) + DECAY * value)
    return parameters
