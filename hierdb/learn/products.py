"""The greatest entries in each row of a sparse product, without ever holding the product."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hierdb.jit import kernel


class Best(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    shares: np.ndarray
    """With a temperature, each one's share in the softmax over its whole row, zeros too."""


def best_products(left: csr_array, right: csr_array, k: int, temperature: float = 0) -> Best:
    """The `k` greatest positive entries in each row of `left @ right`; ties go to lower columns."""
    shape = (left.shape[0], min(k, right.shape[1]))
    columns, values, shares = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape)
    if columns.size:
        totals = np.zeros(right.shape[1])
        _fill(_arrays(left), _arrays(right), float(temperature), totals, columns, values, shares)
    found = np.nonzero(values)
    return Best(found[0], columns[found], values[found], shares[found])


def _arrays(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Always the same types, so that Numba compiles once."""
    return (
        matrix.indptr.astype(np.int32, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data,
    )


@kernel
def _fill(
    left: tuple,
    right: tuple,
    temperature: float,
    totals: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    shares: np.ndarray,
) -> None:
    starts, inner, factors = left
    right_starts, right_columns, entries = right
    touched = np.empty(len(totals) + 1, np.int32)
    last = columns.shape[1] - 1
    for row in range(len(columns)):
        size = 0
        for i in range(starts[row], starts[row + 1]):
            for j in range(right_starts[inner[i]], right_starts[inner[i] + 1]):
                column, product = right_columns[j], factors[i] * entries[j]
                touched[size] = column
                size += totals[column] == 0 and product > 0
                totals[column] += product

        best, where = values[row], columns[row]
        for column in touched[:size]:
            # Rounded, so that the order of a sum never breaks a tie.
            total = totals[column] = np.rint(totals[column] * 1e12) * 1e-12
            place = last + 1
            while place > 0 and (
                total > best[place - 1] or (total == best[place - 1] and column < where[place - 1])
            ):
                place -= 1
                if place < last:
                    best[place + 1], where[place + 1] = best[place], where[place]
            if place <= last:
                best[place], where[place] = total, column

        if temperature > 0 and size > 0:
            peak = best[0]
            whole = (len(totals) - size) * np.exp(-peak / temperature)
            for column in touched[:size]:
                whole += np.exp((totals[column] - peak) / temperature)
            for place in range(last + 1):
                shares[row, place] = np.exp((best[place] - peak) / temperature) / whole
        for column in touched[:size]:
            totals[column] = 0
