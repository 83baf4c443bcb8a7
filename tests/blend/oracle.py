"""The default method's weights and signals as docs/blend.md has them, in dense arrays.

It is for short texts of lower-case words, none inside another, and a model with language none.
"""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

KINDS = ("stem", "pair", "gram")
RELATIVES = ("parent", "grandparent", "second", "top")
NORMS = {"cosine": 1, "covered": 2, "vote": 2, "name_covered": 0, "addition_covered": 0, "path": 1}


def places(text):
    """Each feature (kind, spelling) of a text, with the place where it first occurs."""
    words, found = [word for word in text.split() if word.isalnum()], {}
    for place, word in enumerate(words):
        found.setdefault((0, word), place)
        for start in range(max(1, len(word) - 1)):
            found.setdefault((2, f"_{word}_"[start : start + 4]), place)
    for place, pair in enumerate(pairwise(words), 1):
        found.setdefault((1, " ".join(pair)), place)
    return found


def lineage(path):
    names = path.split(" > ")
    return [" > ".join(names[: depth + 1]) for depth in range(len(names))]


def name_of(path):
    return path.rpartition(" > ")[2]


def relatives(path):
    line = lineage(path)
    padded = [None, None, *line]
    return padded[-2], padded[-3], line[1] if line[1:] else None, line[0]


class Dense:
    """Matrices have a row for each of `paths`, and a column for each of `features`."""

    def __init__(self, rows):
        repeats = Counter(rows)
        self.paths = sorted({path for _, path in rows})
        holders = defaultdict(set)
        for text, _ in rows:
            for feature in places(text):
                holders[feature].add(text)
        labels = {f for path in self.paths for node in lineage(path) for f in places(name_of(node))}
        self.features = sorted(labels | {f for f in holders if f[0] != 1 or len(holders[f]) > 1})
        self.kinds = np.array([kind for kind, _ in self.features])

        member = np.array([[path == each for _, each in repeats] for path in self.paths])
        counts_as = np.log2(1 + np.array(list(repeats.values())))
        texts = np.array([self.held(text) for text, _ in repeats])
        name = np.array([self.held(name_of(path)) for path in self.paths])
        above = np.array([self.held(*map(name_of, lineage(path)[:-1])) for path in self.paths])
        self.documents = member @ counts_as
        self.from_examples = member * counts_as @ self.unit(texts)
        self.tf = self.from_examples + self.unit(name) + self.unit(name | above)
        self.in_name, self.df = name, texts.sum(axis=0) + name.sum(axis=0)

        spread = self.tf / self.tf.sum(axis=0)
        entropy = -(spread * np.log(spread + 1e-300)).sum(axis=0)
        rarity = np.log((self.documents.sum() + len(self.paths) + 1) / (self.df + 0.5)).clip(0.01)
        idf = self.idf = np.sqrt(rarity * (np.log(len(self.paths) + 1) - entropy))
        centroid, share = self.unit(self.tf**0.75 * idf), self.tf / (self.tf.sum(axis=0) + 0.3)
        popularity = (1 + self.documents[:, None]) ** 0.2
        self.weights = {
            "search": idf * np.sqrt(idf / 5) * (centroid * popularity + 0.3 * share),
            "cosine": idf * centroid,
            "covered": idf**2 * (self.tf > 0),
            "vote": idf**2 * share,
            "name_covered": self.unit(name * idf) ** 2 / 3,
            "addition_covered": self.unit((name & ~above) * idf) ** 2 / 3,
            "path": idf * self.unit((name | above) * idf),
        }

    def held(self, *texts):
        found = {feature for text in texts for feature in places(text)}
        return np.array([feature in found for feature in self.features])

    def unit(self, matrix):
        """Each row, with each kind of feature scaled to length 1."""
        lengths = np.stack([np.linalg.norm(matrix * (self.kinds == k), axis=1) for k in range(3)])
        return matrix / (lengths.T[:, self.kinds] + 1e-300)

    def branch_weights(self, node):
        tf = self.tf * ((self.kinds == 0) & (self.df != 1))
        inside = tf[[node in lineage(path) for path in self.paths]].sum(axis=0)
        tf_idf = inside**0.75 * self.idf
        return {
            "cosine": self.idf * tf_idf / (np.linalg.norm(tf_idf) + 1e-300),
            "lift": self.idf * np.log1p(inside / (3 * inside.sum() / tf.sum() + 1e-300)) / 5,
        }

    def contributions(self, text, path, trained):
        """For each signal that is a sum, what each feature of the text adds to it."""
        row, first = self.paths.index(path), places(text)
        emphasis = np.array(
            [1 + 2 / (1 + first[f] / 10) if f in first else 0 for f in self.features]
        )
        squares = [((emphasis * self.idf * (self.kinds == k)) ** 2).sum() for k in range(3)]
        norm = np.sqrt((3 * np.log(len(self.paths) + 1)) ** 2 + np.array(squares))[self.kinds]
        sums = {
            "search": emphasis / norm * self.weights["search"][row],
            "trained": emphasis / norm * trained[row],
        }
        for kind, prefix in enumerate(KINDS):
            for name, power in NORMS.items():
                added = emphasis / norm**power * self.weights[name][row]
                sums[f"{prefix}_{name}"] = added * (self.kinds == kind)
        for prefix, node in zip(RELATIVES, relatives(path), strict=True):
            for name, weights in self.branch_weights(node).items():
                sums[f"{prefix}_{name}"] = emphasis / norm * weights
        return sums
