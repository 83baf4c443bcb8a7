"""Make a network's confidences the probabilities that held-out texts bear out."""

import numpy as np

from hierdb.score.memory.compiling import chunks
from hierdb.score.memory.network import Network, confidences

STEADINESS = 20


def calibrated(
    network: Network, candidates: np.ndarray, signals: np.ndarray, truths: np.ndarray
) -> Network:
    """Scale and shift the scores, which leaves their order as it is."""
    present, right = candidates >= 0, candidates == truths[:, None]
    parts = chunks(len(truths), 2048)
    shares = np.concatenate(
        [confidences(signals[p].astype(float), candidates[p], network) for p in parts]
    )
    scores = np.log(shares.clip(1e-30) / (1 - shares.sum(axis=1, keepdims=True)).clip(1e-12))
    inputs, fitted = np.stack([scores, np.ones_like(scores)], axis=2), np.array([1.0, 0.0])
    for _ in range(8):  # Newton's method, with a pull towards no change
        odds = np.exp(inputs @ fitted) * present
        shares = odds / (1 + odds.sum(axis=1, keepdims=True))
        means = np.einsum("tc,tci->ti", shares, inputs)
        slope = means.sum(axis=0) - inputs[right].sum(axis=0) + STEADINESS * (fitted - [1, 0])
        curve = np.einsum("tc,tci,tcj->ij", shares, inputs, inputs) - means.T @ means
        fitted -= np.linalg.solve(curve + STEADINESS * np.eye(2), slope).clip(-0.25, 0.25)
    scale, shift = fitted
    bias = network.bias.copy()
    bias[-2:] += shift / scale * network.output[-2:]
    return network._replace(bias=bias, output=scale * network.output)
