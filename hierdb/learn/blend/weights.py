"""From masses to weights.

Each weight includes the text's own factor of idf: once for a cosine, and twice for a share.
"""

import numpy as np

from hierdb.learn.blend.masses import ABOVE, IN_NAME, Masses
from hierdb.score.memory.features import GRAM, KINDS

POPULARITY = 0.2
"""The search favours a category by its number of documents to this power."""


class Spread:
    """How each feature is spread over the texts and the categories."""

    def __init__(self, features: int) -> None:
        self.texts, self.mass, self._information = np.zeros((3, features))
        self.holders = np.zeros(features, np.int64)

    def add(self, masses: Masses, texts: np.ndarray) -> None:
        mass = masses.mass.astype(float)
        np.add.at(self.texts, masses.features, texts.astype(float))
        np.add.at(self.mass, masses.features, mass)
        np.add.at(self._information, masses.features, mass * np.log(mass))
        np.add.at(self.holders, masses.features, 1)

    def idfs(self, documents: int, categories: int) -> np.ndarray:
        """sqrt(ln((D + C + 1) / (df + 0.5)) * (ln(C + 1) - H)), with H the entropy of its mass."""
        mass = np.where(self.holders > 0, self.mass, 1)
        entropy = np.log(mass) - self._information / mass
        rarity = np.log((documents + categories + 1) / (self.texts + 0.5)).clip(0.01)
        idfs = np.sqrt(rarity * (np.log(categories + 1) - entropy))
        return np.where(self.holders > 0, idfs, 0).astype(np.float32)


def damped(mass: np.ndarray) -> np.ndarray:
    """mass ^ 0.75: repeats count for less and less."""
    return np.sqrt(mass * np.sqrt(mass))


class Formulas:
    """A category has four tf-idf vectors for each kind of feature: its centroid, its name, what
    its name adds to its ancestors', and its whole path."""

    def __init__(
        self, kinds: np.ndarray, idfs: np.ndarray, totals: np.ndarray, documents: np.ndarray
    ) -> None:
        self._kinds, self.idfs, self.totals = kinds, idfs, totals.astype(np.float32)
        self._popularity = ((1 + documents) ** POPULARITY).astype(np.float32)
        self._scales = np.zeros((4, len(documents) * KINDS), np.float32)
        self.name_likeness = np.zeros(len(documents), np.float32)
        """The cosine of each category's examples and its name, on 4-grams."""

    def measure(self, masses: Masses) -> np.ndarray:
        """The search weights of all the masses of a run of categories. Notes their lengths."""
        if not len(masses.mass):
            return masses.mass
        vectors, idf = self._vectors(masses), self.idfs[masses.features]
        first, end = masses.categories[0], masses.categories[-1] + 1
        local = vectors - first * KINDS

        def sums(values: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
            return np.bincount(local[rows], values, (end - first) * KINDS)

        centroid, labelled = damped(masses.mass) * idf, np.flatnonzero(masses.labels)
        labels = [inside * idf[labelled] for inside in _label_vectors(masses.labels[labelled])]
        squares = [sums(centroid**2), *(sums(each**2, labelled) for each in labels)]
        scales = 1 / np.sqrt(np.array(squares) + 1e-30)
        self._scales[:, first * KINDS : end * KINDS] = scales

        examples = masses.examples * idf
        along_name = sums(examples[labelled] * labels[0], labelled) * scales[1]
        self.name_likeness[first:end] = (along_name / np.sqrt(sums(examples**2) + 1e-30))[
            GRAM::KINDS
        ]

        centroid *= self._scales[0][vectors] * self._popularity[masses.categories]
        return idf * np.sqrt(idf / 5) * (centroid + 0.3 * self._owned(masses))

    def signals(self, masses: Masses) -> dict[str, np.ndarray]:
        vectors, idf = self._vectors(masses), self.idfs[masses.features]
        amounts = damped(masses.mass), *_label_vectors(masses.labels)
        centroid, name, addition, path = (
            amount * idf * scales[vectors]
            for scales, amount in zip(self._scales, amounts, strict=True)
        )
        return {
            "cosine": idf * centroid,
            "covered": idf * idf,
            "vote": idf * idf * self._owned(masses),
            "name_covered": name * name / 3,
            "addition_covered": addition * addition / 3,
            "path": idf * path,
        }

    def _owned(self, masses: Masses) -> np.ndarray:
        """The category's share of the feature, smoothed."""
        return np.minimum(1, masses.mass / (self.totals[masses.features] + 0.3))

    def _vectors(self, masses: Masses) -> np.ndarray:
        return masses.categories.astype(np.intp) * KINDS + self._kinds[masses.features]


def _label_vectors(labels: np.ndarray) -> tuple[np.ndarray, ...]:
    """Whether each feature is in the name, in the name alone, and anywhere in the path."""
    return labels & IN_NAME > 0, labels == IN_NAME, labels & (IN_NAME | ABOVE) > 0
