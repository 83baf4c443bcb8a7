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
    values = {"mu": 2, "eta": 0.5, "omega": 0.8, "margin": 0.1}

    one_pass(texts, truths, counts, lengths, np.array([0.5, 0.5]), values)

    # 1. "x" of A: 2/6 against 4/5.25 is a mistake, so 0.5 of x moves from B to A.
    # 2. "y y y" of A: 4/6.5 against 1.25/4.75 leads by 0.40, so nothing moves.
    # 3. "x y" of A: sqrt(2.5 * 4)/6.5 against sqrt(3.5 * 1.25)/4.75 leads by 0.05, a narrow win,
    #    so 0.4 of each moves, and B's y stops at 0.
    # 4. "x" of B: 3.1/4.1 against 2.9/7.3 leads by 0.31.
    assert counts.toarray() == pytest.approx(np.array([[1.9, 2.1], [3.4, 0]]))
    assert lengths == pytest.approx([5.3, 2.1])
