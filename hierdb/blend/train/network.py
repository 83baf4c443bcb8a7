"""Train what the reranker adds to its prior: one hidden layer and a linear term."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.reranker import UNITS

HIDDEN = UNITS - 2  # two units pass the linear term on: x = max(0, x) - max(0, -x)
# All chosen on held-out parts of the benchmark sets' training splits.
LEAST_BATCH, BATCHES, PASSES, FEWEST_STEPS, MOST_STEPS = 32, 100, 16, 300, 1600
RATE, DECAY = 0.01, 0.15
NEARNESS_REWARD = 3
PENALTY = 5000
"""Divided by the number of texts squared, so that a few texts move the prior only a little."""


class Lists(NamedTuple):
    """Arrays of texts by candidates."""

    inputs: np.ndarray
    base_scores: np.ndarray
    right: np.ndarray
    nearness: np.ndarray
    """From 0 to 1, how near each candidate lies to the right category."""


class Parameters(NamedTuple):
    weights: np.ndarray
    """Inputs by units. The last unit is the linear term."""
    bias: np.ndarray
    output: np.ndarray


def trained(lists: Lists, rivals: int) -> Parameters:
    """AdamW, from a network that adds nothing. So many candidates in a row are `rivals`."""
    texts, _, width = lists.inputs.shape
    random = np.random.default_rng(0)
    shapes = (width, HIDDEN + 1), (HIDDEN + 1,), (HIDDEN,)
    parameters = Parameters(*(np.zeros(shape, np.float32) for shape in shapes))
    parameters.weights[:, :HIDDEN] = random.normal(0, width**-0.5, (width, HIDDEN))
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    size = max(LEAST_BATCH, texts // BATCHES)  # larger batches leave less noise in the last steps
    steps = min(MOST_STEPS, max(FEWEST_STEPS, PASSES * texts // size))
    order = np.concatenate([random.permutation(texts) for _ in range(steps * size // texts + 1)])
    for step in range(steps):
        batch = order[step * size : (step + 1) * size]
        some = Lists(*(each[batch] for each in lists))
        slopes = gradients(parameters, some, rivals, PENALTY / texts**2)
        rate = RATE * (size / LEAST_BATCH) ** 0.4 * min(1, 2 * (1 - step / steps))
        unbiased = (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        for value, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            slope += 1e-12  # keeps an idle unit's floats from growing tiny
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            value -= rate * (unbiased * mean / (np.sqrt(square) + 1e-6) + DECAY * value)
    return parameters


def gradients(parameters: Parameters, lists: Lists, rivals: int, penalty: float) -> Parameters:
    """Of a text's mean log loss, from the softmax over each list of rivals and "none of them".

    The candidates' expected nearness is rewarded too, so that a miss stays in the right branch.
    """
    weights, bias, output = parameters
    texts, _, width = lists.inputs.shape
    inputs = lists.inputs.reshape(-1, width)
    base_scores, right, near = (each.reshape(-1, rivals) for each in lists[1:])
    units = inputs @ weights + bias
    hidden = np.maximum(units[:, :HIDDEN], 0)
    scores = base_scores + (hidden @ output + units[:, -1]).reshape(-1, rivals)
    shift = scores.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(np.maximum(scores - shift, -25))  # tinier floats are slow
    errors = odds / (np.exp(-shift) + odds.sum(axis=1, keepdims=True)) - right
    shares = odds / odds.sum(axis=1, keepdims=True)
    errors -= NEARNESS_REWARD * shares * (near - (shares * near).sum(axis=1, keepdims=True))
    errors = errors.reshape(-1, 1) / texts
    at_units = np.concatenate([errors * output * (hidden > 0), errors], axis=1)
    return Parameters(
        inputs.T @ at_units + penalty * weights,
        at_units.sum(axis=0),
        hidden.T @ errors[:, 0] + penalty * output,
    )
