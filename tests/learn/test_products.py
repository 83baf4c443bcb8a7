import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax

from hierdb.learn.products import best_products


@pytest.mark.parametrize(("k", "temperature"), [(1, 0), (3, 0), (3, 0.5), (50, 2)])
def test_it_equals_the_dense_product(k, temperature):
    rng = np.random.default_rng(k)
    # Small whole numbers give many ties, and some rows are empty.
    left, right = (rng.poisson(0.2, shape).astype(float) for shape in ((40, 9), (9, 12)))
    product = left @ right
    shares = softmax(product / temperature, axis=1) if temperature else 0 * product
    expected = {
        (row, column): pytest.approx([product[row, column], shares[row, column]])
        for row in range(len(product))
        for column in np.argsort(-product[row], kind="stable")[:k]
        if product[row, column] > 0
    }
    best = best_products(csr_array(left), csr_array(right), k, temperature)
    assert {(row, column): rest for row, column, *rest in zip(*best, strict=True)} == expected
