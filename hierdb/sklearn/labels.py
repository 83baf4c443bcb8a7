"""scikit-learn's `y` as paths, and categories back in the form that `y` had."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from hierdb.api.model import Model
from hierdb.count.staging import known_categories
from hierdb.errors import UsageError
from hierdb.paths import KEY_SEPARATOR, SEPARATOR, printed
from hierdb.read.examples import read_examples
from hierdb.read.layout import Layout

Keys = dict[Any, str]
"""Labels, each with the key of its category."""


def rows_in(y: Any) -> list[Any]:
    if y is None:
        raise UsageError("y is missing: give a path, or a list of levels, for each text.")
    if hasattr(y, "column_names"):  # Arrow
        y = zip(*(column.to_pylist() for column in y.columns), strict=True)
    elif hasattr(y, "to_pylist"):
        y = y.to_pylist()
    elif hasattr(y, "iter_rows"):  # Polars
        y = y.iter_rows()
    elif hasattr(y, "columns"):  # pandas
        y = y.to_numpy(object)
    return list(y)


def labels_of(y: Any, rows: int) -> list[Hashable]:
    """A label for each row: a path, a code or a number as it is, and levels as a tuple."""
    labels = [tuple(map(_plain, each)) if is_levels(each) else _plain(each) for each in rows_in(y)]
    if len(labels) != rows:
        raise UsageError(f"X has {rows:,} rows, but y has {len(labels):,}.")
    if all(isinstance(label, tuple) and len(label) == 1 for label in labels):
        return [label for (label,) in labels]
    return labels


def is_levels(label: Any) -> bool:
    return isinstance(label, Iterable) and not isinstance(label, str | bytes)


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)
    return None if str(value) in ("nan", "<NA>") else getattr(value, "item", lambda: value)()


def keys_of(labels: Iterable[Hashable], model: Model, separator: str | None) -> Keys:
    """The category of each label, read just as `build` reads it. The commonest comes first."""
    distinct = [label for label, _ in Counter(labels).most_common()]
    numbered = {"text": [str(number) for number in range(len(distinct))], "path": distinct}
    batches = read_examples([numbered], Layout(separator=separator), _categories(model))
    return {
        distinct[int(row["text"])]: row["key"] for batch in batches for row in batch.to_pylist()
    }


def own_keys(model: Model) -> Keys:
    """Every category, labelled by its path."""
    return {printed(key): key for key in _categories(model)["key"].to_pylist()}


def _categories(model: Model) -> pa.Table:
    with model.snapshot().cursor() as cursor:
        return known_categories(cursor)


class Spelling:
    """Writes any of a model's categories as the labels that it was fitted on would have it."""

    def __init__(self, keys: Keys, model: Model, classes: list[Hashable] | None = None) -> None:
        """The `classes` are the sorted labels, unless they are given."""
        codes = {row["key"]: row["code"] for row in _categories(model).to_pylist()}
        self._none: Any
        if any(isinstance(label, tuple) for label in keys):
            self._none, labels = _as_levels(keys, codes)
            keys = {printed(key): key for key in keys.values()}
        else:
            self._none, labels = _as_values(keys, codes)
        self._labels = {printed(key): label for key, label in labels.items()}
        self.classes = _sorted_classes(keys) if classes is None else np.array(classes)
        column_of = {label: column for column, label in enumerate(self.classes.tolist())}
        self.columns = {printed(key): column_of[label] for label, key in reversed(keys.items())}

    def __contains__(self, path: str | None) -> bool:
        return path in self._labels

    def spell(self, paths: Sequence[str | None]) -> np.ndarray:
        labels = [self._labels.get(path or "", self._none) for path in paths]
        kind = self.classes.dtype
        if not all(path in self for path in paths):  # the label for no answer may be negative
            kind = np.result_type(kind, object if kind == np.uint64 else np.int8)
        return np.array(labels, kind).reshape(len(paths), *np.shape(self._none))


def _are_numbers(labels: Iterable[Any]) -> bool:
    return all(isinstance(label, Real) for label in labels)


def _sorted_classes(keys: Keys) -> np.ndarray:
    if not _are_numbers(keys):
        return np.array(sorted(keys, key=str), object)
    # NumPy would round such integers to floats.
    is_huge = isinstance(max(keys), int) and max(keys) > np.iinfo(np.int64).max
    return np.array(sorted(keys), np.uint64 if is_huge else None)


def _as_levels(keys: Keys, categories: Collection[str]) -> tuple[Any, dict[str, Any]]:
    """The label for no answer, and one for each category: levels padded to one length."""
    given = [label for label in keys if isinstance(label, tuple)]
    levels = {key: key.split(KEY_SEPARATOR) for key in categories}
    blank = ("",) * max(map(len, [*given, *levels.values()]))
    return blank, {key: (*names, *blank)[: len(blank)] for key, names in levels.items()}


def _as_values(keys: Keys, codes: dict[str, str | None]) -> tuple[Any, dict[str, Any]]:
    """The same for numbers, codes and paths. A category that `y` had keeps its very label."""
    given = {key: label for label, key in reversed(keys.items())}
    if _are_numbers(keys):
        none = min(keys) - 1 if -1 in keys else -1
        return none, {k: int(c) for k, c in codes.items() if c and c.isdecimal()} | given
    if all(codes.get(key) == str(label).strip() for label, key in keys.items()):
        return "", {key: code or printed(key) for key, code in codes.items()} | given
    separator = _separator(keys)
    return "", {key: key.replace(KEY_SEPARATOR, separator) for key in codes} | given


def _separator(keys: Keys) -> str:
    """What stands between the first two names of a label, with any spaces."""
    for label, key in keys.items():
        first, second, *_ = *key.split(KEY_SEPARATOR), ""
        between, found, _ = str(label).partition(first)[2].partition(second or KEY_SEPARATOR)
        if between and found:
            return between
    return SEPARATOR
