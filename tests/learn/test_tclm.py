import numpy as np
import pytest
from scipy.sparse import csr_array

from hierdb.learn.tclm import one_pass


def test_one_pass_by_hand():
    # Terms x and y, each half of the collection, so mu = 2 adds 1 to every count.
    # Top level A has x: 1, y: 3, and B has x: 3, y: 0.25.
    counts = csr_array(np.array([[1.0, 3.0], [3.0, 0.25]]))
    lengths = np.array([4.0, 3.25])
    texts = csr_array(np.array([[1.0, 0], [0, 3.0], [1.0, 1.0], [1.0, 0]]))
    truths = np.array([0, 0, 0, 1])
    values = {"mu": 2, "j": 0, "eta": 0.5, "omega": 0.8, "margin": 0.1}

    one_pass(texts, truths, counts, lengths, np.array([0.5, 0.5]), values)

    # 1. "x" of A: 2/6 against 4/5.25 is a mistake, so 0.5 of x moves from B to A.
    # 2. "y y y" of A: 4/6.5 against 1.25/4.75 leads by 0.40, so nothing moves.
    # 3. "x y" of A: sqrt(2.5 * 4)/6.5 against sqrt(3.5 * 1.25)/4.75 leads by 0.05, a narrow win,
    #    so 0.4 of each moves, and B's y stops at 0.
    # 4. "x" of B: 3.1/4.1 against 2.9/7.3 leads by 0.31.
    assert counts.toarray() == pytest.approx(np.array([[1.9, 2.1], [3.4, 0]]))
    assert lengths == pytest.approx([5.3, 2.1])


@pytest.mark.parametrize("j", [0, 0.3, 0.9])
def test_training_scores_with_two_stage_smoothing(j):
    rng = np.random.default_rng(0)
    texts, truths = rng.integers(0, 3, (40, 6)).astype(float), rng.integers(0, 3, 40)
    dense = np.stack([texts[truths == top].sum(axis=0) * (top + 1) for top in range(3)], axis=1)
    counts, collection = csr_array(dense), dense.sum(axis=1) / dense.sum()
    values = {"mu": 30, "j": j, "eta": 0.5, "omega": 0.2, "margin": 0.01}
    one_pass(csr_array(texts), truths, counts, dense.sum(axis=0), collection, values)

    for text, truth in zip(texts, truths, strict=True):
        dirichlet = (dense + 30 * collection[:, None]) / (dense.sum(axis=0) + 30)
        scores = np.exp(text / text.sum() @ np.log((1 - j) * dirichlet + j * collection[:, None]))
        wrong = max(
            (top for top in range(3) if top != truth), key=lambda top: scores[top].round(12)
        )
        lead = ((scores[truth] - scores[wrong]) / scores.sum()).round(12)
        step = 0.5 if lead < 0 else 0.1 if lead < 0.01 else 0
        dense[:, truth] += step * text
        dense[:, wrong] = np.maximum(0, dense[:, wrong] - step * text)
    assert counts.toarray() == pytest.approx(dense)
