"""A `y` in which each text has any number of labels: as sets, or as a matrix of zeros and ones."""

from collections.abc import Hashable, Iterable, Set
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from hierdb.errors import UsageError
from hierdb.sklearn.labels import is_levels, labels_of, rows_in


class LabelSets(NamedTuple):
    rows: np.ndarray
    """The row of `y` that each label comes from."""
    labels: list[Hashable]
    columns: list[Hashable] | None
    """The labels of a matrix's columns."""


def is_matrix(y: Any) -> bool:
    """As `MultiLabelBinarizer` gives it."""
    if len(getattr(y, "shape", ())) != 2 or y.shape[1] < 2:
        return False
    values = y.tocoo().data if issparse(y) else np.asarray(y)
    return values.dtype.kind in "biuf" and bool(np.isin(values, (0, 1)).all())


def holds_sets(y: Any, multi_label: bool | None) -> bool:
    """Without `multi_label`, a matrix of zeros and ones could also be the levels of paths."""
    if multi_label or (multi_label is None and is_matrix(y)):
        return True
    return not issparse(y) and any(isinstance(each, Set) for each in rows_in(y))


def label_sets_of(y: Any, texts: int) -> LabelSets:
    """Here a list holds several labels too; the levels of one are a tuple or a list within it."""
    if is_matrix(y):
        columns = list(getattr(y, "columns", range(y.shape[1])))
        rows, places = (y if issparse(y) else np.asarray(y)).nonzero()
        size, labels = y.shape[0], [columns[place] for place in places]
    else:
        sets = [sorted(each, key=str) if is_levels(each) else [each] for each in rows_in(y)]
        rows = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
        size, labels, columns = len(sets), [label for each in sets for label in each], None
    if size != texts:
        raise UsageError(f"X has {texts:,} rows, but y has {size:,}.")
    return LabelSets(rows, labels_of(labels, len(labels)), columns)


def as_sets(rows: Iterable[int], labels: Iterable[Any], texts: int) -> np.ndarray:
    sets: list[set[Hashable]] = [set() for _ in range(texts)]
    for row, label in zip(rows, labels, strict=True):
        sets[row].add(tuple(filter(None, label)) if is_levels(label) else label)
    return np.array(sets, object)
