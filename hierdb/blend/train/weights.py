"""From term weights to what the formulas of `spec.WEIGHTS` are written in."""

from functools import cached_property

import numpy as np

from hierdb.blend.spec import GRAM, KINDS, WEIGHTS
from hierdb.blend.train.term_weights import ABOVE, IN_NAME, TermWeights

# Both chosen on held-out parts of the benchmark sets' training splits.
POPULARITY = 0.2
"""The search favours a category by its number of documents to this power."""
SHARE_SMOOTHING = 0.3

_FORMULAS = {weight.name: weight.formula for weight in WEIGHTS}
_CENTROID, _NAME, _ADDITION, _PATH = _VECTORS = range(4)


class Spread:
    """How each feature is spread over the texts and the categories."""

    def __init__(self, features: int) -> None:
        self.texts, self.tf, self._information = np.zeros((3, features))
        self.holders, self.in_label = np.zeros(features, np.int64), np.zeros(features, bool)

    def add(self, terms: TermWeights, texts: np.ndarray) -> None:
        tf = terms.tf.astype(float)
        np.add.at(self.texts, terms.features, texts.astype(float))
        np.add.at(self.tf, terms.features, tf)
        np.add.at(self._information, terms.features, tf * np.log(tf))
        np.add.at(self.holders, terms.features, 1)
        self.in_label[terms.features[terms.labels > 0]] = True

    def idfs(self, documents: float, categories: int) -> np.ndarray:
        """sqrt(ln((D + C + 1) / (df + 0.5)) * (ln(C + 1) - H)), with H the entropy of its tf."""
        tf = np.where(self.holders > 0, self.tf, 1)
        entropy = np.log(tf) - self._information / tf
        rarity = np.log((documents + categories + 1) / (self.texts + 0.5)).clip(0.01)
        idfs = np.sqrt(rarity * (np.log(categories + 1) - entropy))
        return np.where(self.holders > 0, idfs, 0).astype(np.float32)


def damped(tf: np.ndarray) -> np.ndarray:
    """tf ^ 0.75: repeats count for less and less."""
    return np.sqrt(tf * np.sqrt(tf))


class Statistics:
    """What is known of all features and categories.

    A category has four tf-idf vectors for each kind of feature: its centroid, its name, what its
    name adds to its ancestors', and its whole path.
    """

    def __init__(
        self, kinds: np.ndarray, idfs: np.ndarray, totals: np.ndarray, documents: np.ndarray
    ) -> None:
        self.kinds, self.idfs, self.totals = kinds, idfs, totals.astype(np.float32)
        self.popularity = ((1 + documents) ** POPULARITY).astype(np.float32)
        self.scales = np.zeros((len(_VECTORS), len(documents) * len(KINDS)), np.float32)
        """1 / the length of each vector, by category and kind."""
        self.examples_along_name = np.zeros(len(documents), np.float32)
        """The cosine of each category's examples and its name, on 4-grams."""

    def measure(self, terms: TermWeights) -> np.ndarray:
        """Note the vectors' lengths from all the terms of a run of categories.

        Returns their search weights.
        """
        if not len(terms.tf):
            return terms.tf
        entries, kinds = Entries(self, terms), len(KINDS)
        first, end = terms.categories[0], terms.categories[-1] + 1
        idf, local = entries.idf, entries.vectors - first * kinds

        def sums(values: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
            return np.bincount(local[rows], values, (end - first) * kinds)

        labelled = np.flatnonzero(terms.labels)
        labels = [inside * idf[labelled] for inside in _label_vectors(terms.labels[labelled])]
        squares = [sums(entries.damped**2), *(sums(each**2, labelled) for each in labels)]
        scales = 1 / np.sqrt(np.array(squares) + 1e-30)
        self.scales[:, first * kinds : end * kinds] = scales

        examples = terms.examples * idf
        along_name = sums(examples[labelled] * labels[0], labelled) * scales[_NAME]
        cosines = along_name / np.sqrt(sums(examples**2) + 1e-30)
        self.examples_along_name[first:end] = cosines[GRAM::kinds]
        return _FORMULAS["search"](entries)

    def weights(self, terms: TermWeights, trained: np.ndarray) -> dict[str, np.ndarray]:
        """Every stored weight of some measured terms."""
        entries = Entries(self, terms)
        entries.trained = trained
        return {name: formula(entries) for name, formula in _FORMULAS.items()}


class Entries:
    """Arrays with an entry for each (feature, category) of some term weights."""

    trained: np.ndarray
    """The search weight, after training on hard negatives."""

    def __init__(self, statistics: Statistics, terms: TermWeights) -> None:
        self._statistics, self._terms = statistics, terms
        self.idf = statistics.idfs[terms.features]
        self.damped = damped(terms.tf) * self.idf
        kinds = statistics.kinds[terms.features]
        self.vectors = terms.categories.astype(np.intp) * len(KINDS) + kinds

    @property
    def centroid(self) -> np.ndarray:
        """Of a vector of length 1, like `name`, `addition` and `path`."""
        return self.damped * self._statistics.scales[_CENTROID][self.vectors]

    @property
    def popular_centroid(self) -> np.ndarray:
        popularity = self._statistics.popularity[self._terms.categories]
        return self.damped * (self._statistics.scales[_CENTROID][self.vectors] * popularity)

    @property
    def name(self) -> np.ndarray:
        return self._label(_NAME)

    @property
    def addition(self) -> np.ndarray:
        return self._label(_ADDITION)

    @property
    def path(self) -> np.ndarray:
        return self._label(_PATH)

    @cached_property
    def share(self) -> np.ndarray:
        """The category's share of the feature's tf in all categories."""
        totals = self._statistics.totals[self._terms.features]
        return np.minimum(1, self._terms.tf / (totals + SHARE_SMOOTHING))

    def _label(self, vector: int) -> np.ndarray:
        inside = _label_vectors(self._terms.labels)[vector - _NAME]
        return inside * self.idf * self._statistics.scales[vector][self.vectors]


def _label_vectors(labels: np.ndarray) -> tuple[np.ndarray, ...]:
    """Whether each feature is in the name, in the name alone, and anywhere in the path."""
    return labels & IN_NAME > 0, labels == IN_NAME, labels & (IN_NAME | ABOVE) > 0
