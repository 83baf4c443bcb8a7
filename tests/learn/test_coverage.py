import numpy as np
import pytest

from hierdb.learn.coverage import best_cover


@pytest.mark.parametrize("seed", range(5))
def test_it_chooses_as_trying_every_row_in_every_round_does(seed):
    rng = np.random.default_rng(seed)
    likeness, weights, covered = rng.random((40, 40)) ** 3, rng.random(40), rng.random(40) / 2

    def worth(rows):
        return np.vstack([covered, likeness[rows]]).max(axis=0) @ weights

    merits, expected = rng.random(40), []
    for _ in range(10):
        gains = [worth([*expected, row]) - worth(expected) for row in range(40)]
        expected.append(np.argmax(merits * gains))
    assert best_cover(likeness, weights, covered, merits, 10) == expected
