import numpy as np
import pytest
from scipy.stats import beta, binomtest

from hierdb.learn.assurance import RISK, STARTS, assurance

SAMPLES = 600
"""The hardest world breaks 2.9% of promises, which is then three standard errors below 5%."""
GRID = np.linspace(0, 1, 20_001)
WORLDS = {
    "calibrated": lambda c: c**0.3,
    "just short everywhere": lambda c: np.full_like(c, 0.895),
    "just short when sure": lambda c: np.minimum(0.895, 2 * c),
    "wrong when surest": lambda c: np.where(c > 0.97, 0.5, 0.5 + c / 2),
    "a cliff": lambda c: np.where(c > 0.6, 0.93, 0.3),
}
"""The chance of being right, by a confidence that is spread evenly."""


def steps_of(confidences, right, rows=None, unseen=None):
    rows = np.ones(len(right), int) if rows is None else rows
    return assurance(
        confidences, right, rows, np.ones(len(right), bool) if unseen is None else unseen
    )


def threshold(steps, precision):
    return steps.least_confidence[steps.assured >= precision].min(initial=2)


def by_each_interval(steps, precision):
    """The tempting way, which takes any threshold whose own bound is high enough."""
    bounds = beta.ppf(0.05, steps.correct, steps.rows - steps.correct + 1)
    return steps.least_confidence[bounds >= precision].min(initial=2)


@pytest.fixture
def few_precisions(monkeypatch):
    """A hundredth of the work. Lower precisions can only hold back what 0.9 files."""
    monkeypatch.setattr("hierdb.learn.assurance.PRECISIONS", np.array([0.85, 0.9]))


def broken_promises(world, choose, samples=SAMPLES):
    rng, chance, broken = np.random.default_rng(0), WORLDS[world], 0
    for _ in range(samples):
        confidences = rng.random(500)
        least = choose(steps_of(confidences, rng.random(500) < chance(confidences)), 0.9)
        broken += least <= 1 and chance(GRID[least <= GRID]).mean() < 0.9
    return broken / samples


@pytest.mark.parametrize("world", WORLDS)
def test_at_most_one_promise_in_twenty_is_broken(world, few_precisions):
    assert broken_promises(world, threshold) <= 0.05


def test_the_simulation_catches_a_bound_that_ignores_the_choice_of_threshold(few_precisions):
    assert broken_promises("just short everywhere", by_each_interval) > 0.15


def test_it_files_most_of_what_could_be_filed():
    rng, chance = np.random.default_rng(1), WORLDS["calibrated"]
    possible = np.mean(np.cumsum(chance(GRID[::-1])) / np.arange(1, len(GRID) + 1) >= 0.85)
    shares = []
    for _ in range(20):
        confidences = rng.random(2000)
        steps = steps_of(confidences, rng.random(2000) < chance(confidences))
        shares.append(max(0, 1 - threshold(steps, 0.85)))
    assert 0.8 * possible < np.mean(shares) < possible


@pytest.mark.parametrize(("rows", "correct"), [(59, 59), (200, 190), (1000, 900), (40, 20)])
def test_one_threshold_gives_clopper_and_pearsons_bound(rows, correct):
    steps = steps_of(
        np.array([0.7, 0.7]), np.array([True, False]), np.array([correct, rows - correct])
    )
    bound = binomtest(correct, rows, alternative="greater").proportion_ci(1 - RISK).low
    assert (list(steps.rows), list(steps.correct)) == ([rows], [correct])
    assert bound - (0.001 if bound > 0.8 else 0.01) < steps.assured[0] <= bound


@pytest.mark.parametrize("seed", range(5))
def test_what_is_assured_passes_its_own_test_and_falls_with_the_threshold(seed):
    rng = np.random.default_rng(seed)
    confidences = rng.random(400).round(2)
    right, rows = rng.random(400) < confidences**0.2, rng.integers(1, 4, 400)
    steps = steps_of(confidences, right, rows)
    assert (np.diff(steps.assured) <= 0).all() and len(STARTS) < len(set(steps.assured))
    for least, reached, correct, _ in zip(*steps, strict=True):
        chosen = confidences >= least
        assert (reached, correct) == (rows[chosen].sum(), rows[chosen & right].sum())
    for precision in set(steps.assured) - {0}:
        last = np.flatnonzero(steps.assured >= precision)[-1]
        test = binomtest(steps.correct[last], steps.rows[last], precision, alternative="greater")
        assert test.pvalue <= RISK


def test_rows_that_are_examples_cannot_raise_what_is_assured():
    confidences, unseen = np.full(1100, 0.9), np.arange(1100) < 100
    steps = steps_of(confidences, np.arange(1100) >= 30, unseen=unseen)
    assert 0.5 < steps.assured.max() < 0.7


def test_no_rows_assure_nothing():
    assert len(steps_of(np.empty(0), np.empty(0, bool)).assured) == 0
