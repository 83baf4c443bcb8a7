"""Whether word vectors earn their place in a model."""

import numpy as np

from hierdb.blend.spec import SIGNALS
from hierdb.blend.train.held_out import HeldOut, log_totals

LEAST_GAIN = 0.01
"""The share of the log loss that they must save. About that much is a tenth of a point."""
TEXTS_JUDGED, TEXTS_TO_DOUBT_MEANINGS, TEXTS_TO_TRUST_TRAINING = 4000, 2000, 200


def vectors_help(held_out: HeldOut, *, has_meanings: bool) -> bool:
    """Few texts prove nothing: then pretrained meanings stay, and vectors without them go."""
    texts = len(held_out.truths)
    if texts < (TEXTS_TO_DOUBT_MEANINGS if has_meanings else TEXTS_TO_TRUST_TRAINING):
        return has_meanings
    judged = held_out.taken(np.arange(min(texts, TEXTS_JUDGED))).without("entities", "embedding")
    is_vector = np.array([signal.source == "vectors" for signal in SIGNALS])
    with_them, without = (_least_loss(judged, used) for used in (is_vector | True, ~is_vector))
    return with_them + is_vector.sum() < (1 - LEAST_GAIN) * without


def _least_loss(held_out: HeldOut, used: np.ndarray) -> float:
    """Of a softmax regression on some signals, by Newton's method."""
    present = (held_out.candidates >= 0).reshape(-1, held_out.rivals)
    signals = held_out.signals[:, :, used].reshape(*present.shape, -1)
    inputs, right = np.dstack([signals, present]).astype(np.float32), held_out.right.ravel()
    base = np.where(present, held_out.offsets.reshape(present.shape), -1e4)
    flat = inputs.reshape(-1, inputs.shape[2])

    def loss(weights: np.ndarray) -> float:
        scores = (base + inputs @ weights).reshape(held_out.right.shape)
        return held_out.surprise(scores) + weights @ weights / 200

    weights = np.zeros(inputs.shape[2], np.float32)
    for _ in range(7):
        scores = base + inputs @ weights
        shares = np.exp(np.maximum(scores - log_totals(scores), -25))
        means = (shares[:, None, :].astype(np.float32) @ inputs)[:, 0]
        slope = means.sum(axis=0) - flat[right].sum(axis=0) + weights / 100
        weighed = flat * shares.reshape(-1, 1).astype(np.float32)
        curvature = weighed.T @ flat - means.T @ means + np.eye(len(weights)) / 10
        step = np.linalg.solve(curvature, slope).astype(np.float32)
        weights = min((weights - size * step for size in (1, 0.3, 0)), key=loss)
    return loss(weights)
