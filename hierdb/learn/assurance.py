"""Which thresholds of confidence a random sample shows to give a precision.

Each threshold is a hypothesis, "the precision from here up is below P", with an exact binomial
test. They are tested from the strictest on, by Wiens' fallback procedure: one that is rejected
hands its share of the risk to the next, and one that is not loses it. So the chance of rejecting
any true hypothesis is at most RISK, and the last that is rejected may be used.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

RISK = 0.05
PRECISIONS = np.concatenate([np.arange(1, 80) / 100, np.arange(800, 1000) / 1000, [0.9995, 0.9999]])
"""A precision between two of these is taken for the higher."""
GROWTH = 1.02
"""From the rows that reach one threshold to those that reach the next."""
STARTS = (1, 0.03), (2, 0.1), (4, 0.3)
"""Where the risk is put, in equal shares: at so many times the fewest rows that can pass, or at
that share of the sample if it is more. One start alone is often undone by an early mistake."""


class Steps(NamedTuple):
    """The columns of the table `assurance`, the strictest threshold first."""

    least_confidence: np.ndarray
    rows: np.ndarray
    correct: np.ndarray
    assured: np.ndarray


def assurance(
    confidences: np.ndarray, right: np.ndarray, rows: np.ndarray, unseen: np.ndarray
) -> Steps:
    """A threshold must pass on all rows, and on the `unseen` alone: examples flatter a model."""
    order = np.argsort(-confidences, kind="stable")
    confidences, right, rows, unseen = (each[order] for each in (confidences, right, rows, unseen))
    thresholds = _thresholds(confidences, rows * unseen)
    lasts = np.searchsorted(-confidences, -thresholds, side="right") - 1
    (reached, correct), (new, new_correct) = (
        (each.cumsum()[lasts], (each * right).cumsum()[lasts]) for each in (rows, rows * unseen)
    )
    allowed = 1 - PRECISIONS[:, None]
    p_values = np.maximum(
        bdtr(reached - correct, reached, allowed), bdtr(new - new_correct, new, allowed)
    )
    # A higher precision never files more than a lower one.
    passed = np.minimum.accumulate(_passed(p_values, new))
    assured = (PRECISIONS[:, None] * (np.arange(len(thresholds)) < passed[:, None])).max(axis=0)
    return Steps(thresholds, reached, correct, assured)


def _thresholds(falling: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """They follow from the confidences alone, never from what is right."""
    if not (total := rows.sum()):
        return np.empty(0)
    counts = np.append(GROWTH ** np.arange(np.log(total) / np.log(GROWTH)), total)
    return np.unique(falling[np.searchsorted(rows.cumsum(), counts.clip(max=total))])[::-1]


def _passed(p_values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each precision, the number of thresholds up to the last that passes."""
    passed, risks = np.zeros(len(PRECISIONS), int), np.zeros_like(p_values)
    share = RISK / len(STARTS)
    for times, part in STARTS if len(rows) else ():
        start = np.maximum(times * np.log(share) / np.log(PRECISIONS), part * rows[-1])
        risks[np.arange(len(risks)), np.searchsorted(rows, start.clip(max=rows[-1]))] += share
    handed_on = np.zeros(len(PRECISIONS))
    for step in range(len(rows)):
        risk = handed_on + risks[:, step]
        passes = (p_values[:, step] <= risk) & (risk > 0)
        passed[passes], handed_on = step + 1, risk * passes
    return passed
