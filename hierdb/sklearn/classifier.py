"""The estimator: a thin shell around `hierdb.build` and `Model`."""

import shutil
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

import hierdb
from hierdb import methods
from hierdb.api.options import File
from hierdb.errors import ModelError
from hierdb.parameters import Values
from hierdb.paths import printed
from hierdb.read.layout import Source
from hierdb.score.engine import ALL_CANDIDATES
from hierdb.sklearn.carried import CarriedModel
from hierdb.sklearn.frames import Names, answers_beside, rows_of, texts_of
from hierdb.sklearn.label_sets import as_sets, holds_sets, label_sets_of
from hierdb.sklearn.labels import Keys, Spelling, keys_of, labels_of, own_keys
from hierdb.store.access import Access
from hierdb.store.swapping import swapping


class HierDBClassifier(ClassifierMixin, BaseEstimator):
    """Files texts into a taxonomy. `X` holds the texts; `y` holds paths, or lists of levels.
    For several categories a text, it holds sets of those, or is a matrix of zeros and ones.

    The arguments are those of `hierdb.build` and `Model.classify`. After `fit`, `model_` is the
    `hierdb.Model`, and `classes_` names the columns of `predict_proba`.
    """

    _access: Access | None = None
    _gives_sets = False
    _columns: list[Hashable] | None = None
    """The labels of the columns of `y`, if it was a matrix."""

    def __init__(
        self,
        *,
        method: str | None = None,
        parameters: Values | None = None,
        min_confidence: float | None = None,
        language: str = "english",
        multi_label: bool | None = None,
        vectors: bool = True,
        semantic: bool = False,
        taxonomy: Source | None = None,
        text: Names = None,
        separator: str | None = None,
        threads: int | None = None,
        memory: str | None = None,
    ) -> None:
        self.method = method
        self.parameters = parameters
        self.min_confidence = min_confidence
        self.language = language
        self.multi_label = multi_label
        self.vectors = vectors
        self.semantic = semantic
        self.taxonomy = taxonomy
        self.text = text
        self.separator = separator
        self.threads = threads
        self.memory = memory

    def fit(self, X: Any, y: Any) -> Self:
        # `build` would also take another method's parameter, which would change nothing here.
        methods.assign(self.parameters or {}, [methods.find(self.method)])
        texts = texts_of(X, self.text)
        y = list(y) if isinstance(y, Iterator) else y
        self._gives_sets, self._columns = holds_sets(y, self.multi_label), None
        if self._gives_sets:
            rows, labels, self._columns = label_sets_of(y, len(texts))
            texts = texts.take(rows)
        else:
            labels = labels_of(y, len(texts))
        model = CarriedModel(threads=self.threads, memory=self.memory)
        hierdb.build(
            model.file,
            {"text": texts, "path": labels},
            taxonomy=self.taxonomy,
            language=self.language,
            multi_label=self.multi_label
            if self.multi_label is not None
            else self._gives_sets or None,
            vectors=self.vectors,
            semantic=self.semantic,
            methods=self.method,
            parameters=self.parameters,
            separator=self.separator,
            threads=self.threads,
            memory=self.memory,
        )
        return self._adopt(model, keys_of(labels, model, self.separator))

    def predict(self, X: Any) -> np.ndarray:
        """Labels in the form of `y`. Only with `min_confidence` can a text be left without one.

        A set holds every category that reaches `min_confidence`, or else 0.5.
        """
        if self._columns is not None:
            return (self.predict_proba(X) >= self._least_in_a_set()).astype(int)
        if self._gives_sets:
            texts, rows, likely = self._likely_paths(X)
            return as_sets(rows, self._spelling.spell(likely).tolist(), texts)
        paths = self._best_paths(X)
        return self._spelling.spell(paths)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The confidence in each of `classes_`. The rest of a row's sum of 1 is shared out.

        A text with no evidence gets each class's share of the examples. With sets of labels, each
        confidence stands alone, and is 0 for a class that was no candidate.
        """
        texts = texts_of(X, self.text)
        answers = self._answers(texts, ALL_CANDIDATES, None)
        paths = answers["category"].to_pylist()
        columns = np.array([self._spelling.columns.get(path, -1) for path in paths], int)
        known = columns >= 0
        shares = np.zeros((len(texts), len(self.classes_)))
        shares[rows_of(answers)[known], columns[known]] = answers["confidence"].to_numpy()[known]
        if self._gives_sets:
            return shares
        if (without_evidence := ~shares.any(axis=1)).any():
            shares[without_evidence] = self._class_shares()
        for row in shares:
            others = row == 0
            # Capped, so that a class which was no candidate never comes first.
            row[others] = np.clip((1 - row.sum()) / max(1, others.sum()), 0, row.max() / 2)
            row += max(0, 1 - row.sum()) / len(row)
            row /= row.sum()
        return shares

    def classify(self, X: Any, k: int = 1) -> Any:
        """`X` with rank, category and confidence, in pandas or Polars if it was, else Arrow."""
        texts = texts_of(X, self.text)
        return answers_beside(X, texts, self._answers(texts, k, self.min_confidence))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose whole path is right; for sets of labels, their mean F1."""
        if self._gives_sets:
            return float(np.average(self._f1_scores(X, y), weights=sample_weight))
        paths = self._best_paths(X)
        labels = labels_of(y, len(paths))
        keys = keys_of(labels, self.model_, self.separator)
        right = [printed(keys.get(a, "")) == b for a, b in zip(labels, paths, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def save(self, model: File) -> None:
        """Write a new model file, for the command line, SQL or the server."""
        check_is_fitted(self)
        with swapping(Path(model)) as swap:
            if swap.file.exists():
                raise ModelError(f"{model} already exists. Choose another name, or remove it.")
            shutil.copyfile(self.model_.file, swap.draft)
            swap.finish(self._access)

    @classmethod
    def load(cls, model: File) -> Self:
        """A fitted estimator with a copy of a model file. Its classes are all the categories."""
        with hierdb.open(model) as opened:
            loaded = cls(language=opened.info()["language"])
            loaded._gives_sets = opened.snapshot().is_multi_label
        copy = CarriedModel(Path(model).read_bytes())
        return loaded._adopt(copy, own_keys(copy), Access.of(Path(model)))

    def set_params(self, **params: Any) -> Self:
        """As usual; and `parameters__mu=500` sets one parameter of the method."""
        prefix = "parameters__"
        nested = {
            n.removeprefix(prefix): params.pop(n) for n in list(params) if n.startswith(prefix)
        }
        super().set_params(**params)
        if nested:
            self.parameters = {**(self.parameters or {}), **nested}
        return self

    def _adopt(self, model: CarriedModel, keys: Keys, access: Access | None = None) -> Self:
        """`access` is that of the file which the model was read from."""
        self._spelling, self._access = Spelling(keys, model, self._columns), access
        self.model_, self.classes_ = model, self._spelling.classes
        return self

    def _least_in_a_set(self) -> float:
        return 0.5 if self.min_confidence is None else self.min_confidence

    def _likely_paths(self, X: Any) -> tuple[int, np.ndarray, list[str]]:
        """The number of texts, and the row and the path of each answer that is likely enough."""
        texts = texts_of(X, self.text)
        answers = self._answers(texts, ALL_CANDIDATES, None)
        paths = answers["category"].to_numpy()
        kept = np.flatnonzero(answers["confidence"].to_numpy() >= self._least_in_a_set())
        kept = kept[np.array([path in self._spelling for path in paths[kept]], bool)]
        return len(texts), rows_of(answers)[kept], paths[kept].tolist()

    def _f1_scores(self, X: Any, y: Any) -> list[float]:
        texts, rows, paths = self._likely_paths(X)
        own_rows, labels, _ = label_sets_of(y, texts)
        keys = keys_of(labels, self.model_, self.separator)
        own = as_sets(own_rows, (printed(keys.get(label, "")) for label in labels), texts)
        pairs = zip(own, as_sets(rows, paths, texts), strict=True)
        return [2 * len(a & b) / (len(a) + len(b)) if a or b else 1 for a, b in pairs]

    def _class_shares(self) -> np.ndarray:
        sizes = {row["category"]: row["own_documents"] for row in self.model_.tree().to_pylist()}
        counts = np.ones(len(self.classes_))  # so that no class is impossible
        for path, column in self._spelling.columns.items():
            counts[column] += sizes.get(path, 0)
        return counts / counts.sum()

    def _best_paths(self, X: Any) -> list[str | None]:
        texts = texts_of(X, self.text)
        paths = self._answers(texts, 1, self.min_confidence)["category"].to_pylist()
        lacking = [row for row, path in enumerate(paths) if path not in self._spelling]
        if lacking and self.min_confidence is None:
            # scikit-learn's scorers and ensembles take any other label for one more class.
            for row, path in zip(lacking, self._next_best(texts.take(lacking)), strict=True):
                paths[row] = path
        return paths

    def _next_best(self, texts: pa.ChunkedArray) -> list[str]:
        """For each text, the best candidate that has a label, or else the commonest class."""
        answers = self._answers(texts, ALL_CANDIDATES, None)
        best: dict[int, str] = {}
        for row, path in zip(rows_of(answers), answers["category"].to_pylist(), strict=True):
            if path in self._spelling:
                best.setdefault(row, path)
        columns, shares = self._spelling.columns, self._class_shares()
        commonest = max(columns, key=lambda path: (shares[columns[path]], -columns[path]))
        return [best.get(row, commonest) for row in range(len(texts))]

    def _answers(self, texts: pa.ChunkedArray, k: int, min_confidence: float | None) -> pa.Table:
        check_is_fitted(self)
        answers = self.model_.classify_many(
            {"text": texts}, k, min_confidence=min_confidence, method=self.method
        )
        return answers.drop_columns("text")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_label = True
        return tags
