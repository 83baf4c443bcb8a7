"""Make the best answer's confidence the probability that held-out texts bear out."""

import numpy as np

from hierdb.blend.index.reranker import Reranker
from hierdb.blend.train.held_out import HeldOut

STEADINESS = 20
"""A pull towards no change, which only matters with few texts."""
LEAST_SCALE = 0.25
"""A scale of 0 would lose the order of the candidates, and one below it would reverse it."""


def calibration(reranker: Reranker, held_out: HeldOut) -> np.ndarray:
    """The scale and the shift that suit the best score in each list of rivals."""
    scores = held_out.scores(reranker)
    scores, offsets, right, others = (
        each.reshape(-1, held_out.rivals)
        for each in (scores, held_out.offsets, held_out.right, held_out.candidates >= 0)
    )
    texts, best = np.arange(len(scores)), scores.argmax(axis=1)
    right = right[texts, best]
    others[texts, best] = False
    inputs, fitted = np.stack([scores, np.ones_like(scores)], axis=2), np.array([1.0, 0.0])
    for _ in range(10):  # Gauss-Newton, on the log odds of the best candidate against all else
        odds = np.exp(inputs @ fitted + offsets)
        against = 1 + (odds * others).sum(axis=1)
        sure = odds[texts, best] / (odds[texts, best] + against)
        pulls = np.einsum("tc,tci->ti", odds * others, inputs) / against[:, None]
        slopes = inputs[texts, best] - pulls
        gradient = (sure - right) @ slopes + STEADINESS * (fitted - [1, 0])
        curvature = (slopes.T * sure * (1 - sure)) @ slopes + STEADINESS * np.eye(2)
        fitted -= np.linalg.solve(curvature, gradient).clip(-0.2, 0.2)
        fitted[0] = max(fitted[0], LEAST_SCALE)
    return fitted


def rescaled(reranker: Reranker, scale: float, shift: float) -> Reranker:
    """This leaves the order of the candidates as it is."""
    bias = reranker.bias.copy()
    bias[-2:] += shift / scale * reranker.output[-2:]
    return reranker._replace(bias=bias, output=scale * reranker.output)
