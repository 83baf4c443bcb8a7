"""Fit the network that chooses among the candidates, on held-out texts.

It is a fixed linear score, which is all that a model without examples has, plus what the texts add
to it: one hidden layer and a linear term. Both see each signal and its distance to the best one.
"""

from typing import NamedTuple

import numpy as np

from hierdb.score.memory.network import UNITS, Network
from hierdb.score.memory.signals import NAMES, TRAITS

PRIOR = {"search": 3.3}
PRIOR_BEHIND_BEST: dict[str, float] = {}
PRIOR_BIAS = -3.4

HIDDEN = UNITS - 2  # two units pass the linear term on: x = max(0, x) - max(0, -x)
FEWEST_TEXTS = 50
BATCH, PASSES, MOST_STEPS = 32, 12, 3000
RATE, DECAY = 0.01, 0.15


class HeldOut(NamedTuple):
    candidates: np.ndarray
    """Texts by candidates, with -1 where there are fewer."""
    signals: np.ndarray
    truths: np.ndarray


def fit_network(held_out: HeldOut) -> Network:
    width = held_out.signals.shape[2]
    # Columns are the hidden units, then the linear term. Rows are the signals, then their maxima.
    weights, bias, output = (
        np.zeros((2 * width, HIDDEN + 1)),
        np.zeros(HIDDEN + 1),
        np.zeros(HIDDEN),
    )
    prior = _prior(width)
    if len(held_out.truths) >= FEWEST_TEXTS:
        weights, bias, output = _learn(held_out, prior)
    weights[:, -1] += prior
    bias[-1] += PRIOR_BIAS
    weights = np.ascontiguousarray(np.column_stack([weights, -weights[:, -1]]))
    return Network(
        np.append(bias, -bias[-1]), weights[:width], weights[width:], np.append(output, [1, -1])
    )


def _prior(width: int) -> np.ndarray:
    own, behind = np.zeros(width), np.zeros(width)
    for weights, named in ((own, PRIOR), (behind, PRIOR_BEHIND_BEST)):
        weights[[NAMES.index(name) for name in named]] = list(named.values())
    return np.concatenate([own + behind, -behind])


def _learn(held_out: HeldOut, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    candidates, signals, truths = held_out
    width, present = signals.shape[2], candidates >= 0
    best = signals.max(axis=1, where=present[:, :, None], initial=-np.inf, keepdims=True)
    offsets = signals @ prior[:width] + best @ prior[width:] + PRIOR_BIAS
    inputs = np.concatenate([signals, signals - best], axis=2, dtype=np.float32)
    mean, spread = inputs[present].mean(axis=0), inputs[present].std(axis=0) + _least_spread(width)
    inputs = (inputs - mean) / spread
    weights, bias, output = _descend(
        inputs, np.where(present, offsets, -1e4).astype(np.float32), candidates == truths[:, None]
    )
    weights = weights.astype(float) / spread[:, None]
    own, behind = weights[:width], weights[width:]
    return np.concatenate([own + behind, -behind]), bias - mean @ weights, output.astype(float)


def _least_spread(width: int) -> np.ndarray:
    """A signal that hardly varies now may do so after an update, and must not blow up then."""
    floors = np.full(width, 0.03, np.float32)
    floors[[NAMES.index(trait) for trait in TRAITS]] = 0.5
    return np.tile(floors, 2)


def _descend(inputs: np.ndarray, offsets: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
    """AdamW on the softmax over each text's candidates and "none of them"."""
    texts, _, width = inputs.shape
    random = np.random.default_rng(0)
    shapes = (width, HIDDEN + 1), (HIDDEN + 1,), (HIDDEN,)
    weights, bias, output = parameters = [np.zeros(shape, np.float32) for shape in shapes]
    weights[:, :HIDDEN] = random.normal(0, width**-0.5, (width, HIDDEN))
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    steps = min(MOST_STEPS, PASSES * texts // BATCH)
    order = np.concatenate([random.permutation(texts) for _ in range(PASSES)])
    for step in range(steps):
        batch = order[step * BATCH : (step + 1) * BATCH]
        x = inputs[batch].reshape(-1, width)
        units = x @ weights + bias
        hidden = np.maximum(units[:, :HIDDEN], 0)
        scores = offsets[batch] + (hidden @ output + units[:, -1]).reshape(BATCH, -1)
        shift = scores.max(axis=1, keepdims=True, initial=0)
        odds = np.exp(scores - shift)
        errors = odds / (np.exp(-shift) + odds.sum(axis=1, keepdims=True)) - right[batch]
        errors = errors.reshape(-1, 1) / BATCH
        at_units = np.concatenate([errors * output * (hidden > 0), errors], axis=1)
        gradients = x.T @ at_units, at_units.sum(axis=0), hidden.T @ errors[:, 0]

        rate = RATE * min(1, 2 * (1 - step / steps))
        unbiased = (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        for value, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= rate * (unbiased * mean / (np.sqrt(square) + 1e-6) + DECAY * value)
    return parameters
