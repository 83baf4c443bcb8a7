"""Make the best answer's confidence the probability that held-out texts bear out."""

import numpy as np

from hierdb.blend.index.reranker import Reranker, confidences
from hierdb.parallel import chunks

STEADINESS = 20
"""A pull towards no change, which only matters with few texts."""


def calibration(
    reranker: Reranker, candidates: np.ndarray, signals: np.ndarray, truths: np.ndarray
) -> np.ndarray:
    """The scale and the shift that suit the reranker's scores best."""
    shares = np.concatenate(
        [
            confidences(signals[p].astype(float), candidates[p], reranker)
            for p in chunks(len(truths))
        ]
    )
    scores = np.log(shares.clip(1e-30) / (1 - shares.sum(axis=1, keepdims=True)).clip(1e-12))
    texts, best = np.arange(len(truths)), scores.argmax(axis=1)
    right = candidates[texts, best] == truths
    rivals = candidates >= 0
    rivals[texts, best] = False
    inputs, fitted = np.stack([scores, np.ones_like(scores)], axis=2), np.array([1.0, 0.0])
    for _ in range(10):  # Gauss-Newton, on the log odds of the best candidate against all else
        odds = np.exp(inputs @ fitted) * rivals
        others = 1 + odds.sum(axis=1)
        sure = 1 / (1 + others * np.exp(-inputs[texts, best] @ fitted))
        slopes = inputs[texts, best] - np.einsum("tc,tci->ti", odds, inputs) / others[:, None]
        gradient = (sure - right) @ slopes + STEADINESS * (fitted - [1, 0])
        curvature = (slopes.T * sure * (1 - sure)) @ slopes + STEADINESS * np.eye(2)
        fitted -= np.linalg.solve(curvature, gradient).clip(-0.2, 0.2)
    return fitted


def rescaled(reranker: Reranker, scale: float, shift: float) -> Reranker:
    """This leaves the order of the candidates as it is."""
    bias = reranker.bias.copy()
    bias[-2:] += shift / scale * reranker.output[-2:]
    return reranker._replace(bias=bias, output=scale * reranker.output)
