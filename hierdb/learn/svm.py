"""Linear SVMs, one class against the rest, from scikit-learn."""

import threading
import warnings
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from hierdb.errors import HierDBError
from hierdb.store.connection import Connection

try:
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.feature_selection import chi2
    from sklearn.svm import LinearSVC
except ImportError:
    raise HierDBError("SVMs need scikit-learn. Run: pip install '.[sklearn]'") from None

# scikit-learn's weights are dense, so a wide fork is trained a few classes at a time.
CLASSES_AT_ONCE = 100
TOLERANCE = 0.1
"""liblinear's own default for this solver. scikit-learn's is far stricter, and far slower."""
_REST = -1
# liblinear's random numbers and Python's warning filters are both global.
_training = threading.Lock()


def hyperplanes(
    vectors: csr_array, classes: np.ndarray, cost: float
) -> Iterator[tuple[int, np.ndarray, float]]:
    """Each of two or more classes, with its weights and its bias."""
    vectors.indices, vectors.indptr = (
        a.astype(np.int32) for a in (vectors.indices, vectors.indptr)
    )
    distinct = np.unique(classes)
    for start in range(0, len(distinct), CLASSES_AT_ONCE):
        labels = np.where(np.isin(classes, distinct[start:][:CLASSES_AT_ONCE]), classes, _REST)
        # The warnings are about small classes and slow convergence, which a user cannot mend.
        with _training, warnings.catch_warnings(action="ignore"):
            svm = LinearSVC(C=cost, dual=True, tol=TOLERANCE, random_state=0).fit(vectors, labels)
        weights, biases = svm.coef_, svm.intercept_
        if len(svm.classes_) == 2:
            weights, biases = np.vstack([-weights, weights]), np.hstack([-biases, biases])
        for plane in zip(svm.classes_, weights, biases, strict=True):
            if plane[0] != _REST:
                yield plane


def matrix(connection: Connection, cells: str, rows: str) -> csr_array:
    """The table `cells` (row, column, value) as a matrix as high as the table `rows`."""
    row, column, value = connection.table(cells).fetchnumpy().values()
    shape = len(connection.table(rows)), np.max(column, initial=0) + 1
    return csr_array((value, (row, column)), shape=shape, dtype=float)


def used_columns(matrix: csr_array) -> tuple[csr_array, np.ndarray]:
    """The matrix without its empty columns, and the old numbers of the others.

    Indexing by column would cost as much as the whole vocabulary is long, at every fork.
    """
    used, columns = np.unique(matrix.indices, return_inverse=True)
    shape = matrix.shape[0], len(used)
    return csr_array((matrix.data, columns, matrix.indptr), shape=shape), used


def margins(
    counts: csr_array, classes: np.ndarray, features: int, cost: float
) -> Iterator[tuple[int, float]]:
    """Each class with its margin for the last row of `counts`, by an SVM trained on the others.

    It sees the tf-idf of the best `features` by chi-square, and of any that tie with the last.
    """
    counts, _ = used_columns(counts)
    kept = np.bincount(counts[:-1].indices, minlength=counts.shape[1]) > 0
    if 0 < features < kept.sum():
        with _training, warnings.catch_warnings(action="ignore"):
            tested = np.nan_to_num(chi2(counts[:-1], classes)[0]).round(6)
        kept &= tested >= np.partition(tested, -features)[-features]
    counts = counts[:, kept]
    vectors = csr_array(TfidfTransformer(sublinear_tf=True).fit(counts[:-1]).transform(counts))
    text = vectors[-1:].toarray()[0]
    for name, weights, bias in hyperplanes(vectors[:-1], classes, cost):
        yield name, weights @ text + bias
