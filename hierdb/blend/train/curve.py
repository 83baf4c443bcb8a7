"""Fit the curve that takes confidences to what a sample bears out: Kull's beta calibration."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from hierdb.blend.index.curve import MARGIN, Curve

UNCHANGED = np.array(Curve(intercept=0.0, on_low=1.0, on_high=1.0))
STEADINESS = 2
"""A pull towards no change, worth about ten rows."""
LEAST_SLOPE = 0.05
"""The curve must rise, so that it leaves the order of the texts as it is."""


def fit_curve(confidences: np.ndarray, right: np.ndarray, rows: np.ndarray) -> Curve:
    clipped = confidences.clip(MARGIN, 1 - MARGIN)
    inputs = np.stack([np.ones_like(clipped), np.log(clipped), -np.log(1 - clipped)], axis=1)

    def loss_and_gradient(curve: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, change = inputs @ curve, curve - UNCHANGED
        loss = rows @ (np.logaddexp(0, log_odds) - right * log_odds)
        gradient = (rows * (expit(log_odds) - right)) @ inputs
        return loss + STEADINESS * change @ change / 2, gradient + STEADINESS * change

    bounds = [(None, None), (LEAST_SLOPE, None), (LEAST_SLOPE, None)]
    return Curve(*minimize(loss_and_gradient, UNCHANGED, jac=True, bounds=bounds).x.tolist())
