"""The training of vectors, against the slope of its loss."""

import numpy as np
import pytest

from hierdb.blend.train.vectors import descent
from hierdb.blend.train.vectors.descent import Texts, Trained
from hierdb.blend.train.vectors.lessons import fair_share

LINEAGES = np.array([[0, -1], [0, 1], [0, 2], [3, -1]], np.int32)
FACTORS = np.array([0.5, 0.25, 1], np.float32)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def slope(loss, values):
    steps = 1e-5 * np.eye(values.size).reshape(-1, *values.shape)
    return np.reshape([(loss(values + s) - loss(values - s)) / 2e-5 for s in steps], values.shape)


def test_one_step_follows_the_gradient():
    random = np.random.default_rng(0)
    fixed, features, categories = (4 + random.normal(size=(n, 6)) for n in (1, 3, 4))

    def loss(features, categories):
        """Of a text with the first two features, in category 1, against 2 and 3."""
        logits = (
            descent.SHARPNESS * unit(categories[1:]) @ unit(fixed[0] + FACTORS[:2] @ features[:2])
        )
        return (np.log(np.exp(logits).sum()) - logits[0]) / descent.SHARPNESS

    def step(gradient, size):
        return -size * gradient / np.sqrt(0.001 + (gradient**2).sum(axis=-1, keepdims=True))

    by_feature = slope(lambda each: loss(each, categories), features)
    by_category = slope(lambda each: loss(features, each), categories)
    moved, own = (
        Trained(each.astype(np.float32), np.full(len(each), 0.001, np.float32))
        for each in (features, categories)
    )
    own.squares[3] = np.inf
    indices = (np.array(each, np.int32) for each in ([0, 1], [1], [[2, -1, 3]]))
    texts = Texts(fixed.astype(np.float32), np.array([0, 2]), *indices, np.ones(1, np.float32))
    found = descent.descend(texts, np.array([0]), 1, moved, FACTORS, own, LINEAGES)

    assert moved.vectors - features == pytest.approx(
        step(by_feature, descent.FEATURE_STEP), abs=1e-4
    )
    squares = descent.CATEGORY_SQUARE + (by_category[1:3] ** 2).sum(axis=1).cumsum()
    parent = -descent.ANCESTOR_STEP * squares**-0.5 @ by_category[1:3]
    categories[1:3] += step(by_category[1:3], descent.CATEGORY_STEP) + parent
    assert found == pytest.approx(unit(categories), abs=1e-5)


def test_a_fair_share_is_the_largest_that_fits():
    random = np.random.default_rng(0)
    for total in random.integers(30, 300, 50):
        sizes = random.geometric(0.1, 30) - 1
        fitting = [
            each for each in range(1, sizes.max() + 1) if sizes.clip(max=each).sum() <= total
        ]
        assert fair_share(sizes, total) == max(fitting)
