"""How much of each feature a category holds.

Each of its examples, its own name and its whole path count as a vector of length 1, for each kind
of feature. A feature's tf is its entry in the sum of them.
"""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.postings import KINDS
from hierdb.blend.text.features import KIND_MASK, Found
from hierdb.blend.train.corpus import Corpus, Examples
from hierdb.jit import kernel

IN_NAME, ABOVE = 1, 2
_TEXT, _NAME, _PATH = range(3)


class TermWeights(NamedTuple):
    """One entry for each feature of each category."""

    features: np.ndarray
    categories: np.ndarray
    tf: np.ndarray
    examples: np.ndarray
    """The part of the tf that examples give."""
    labels: np.ndarray
    """IN_NAME if its own name has the feature, plus ABOVE if an ancestor's does."""

    def taken(self, rows: np.ndarray | slice) -> TermWeights:
        return TermWeights(*(column[rows] for column in self))


def term_weights_of(
    corpus: Corpus, categories: np.ndarray, examples: Examples, counted: np.ndarray
) -> tuple[TermWeights, np.ndarray]:
    """The term weights of the ascending `categories`, and how many texts and names give each."""
    room = len(examples.found.ids) + corpus.path_sizes[categories].sum()
    kinds = np.int32, np.int32, np.float32, np.float32, np.uint8
    terms, texts = (
        TermWeights(*(np.zeros(room, kind) for kind in kinds)),
        np.zeros(room, np.float32),
    )
    count = _accumulate(
        categories,
        np.searchsorted(examples.categories, categories),
        np.searchsorted(examples.categories, categories, side="right"),
        examples.found,
        examples.weights * counted,
        corpus.names,
        corpus.lineage_starts,
        corpus.lineages,
        corpus.kinds,
        np.zeros(len(corpus.kinds), np.int32),
        terms,
        texts,
    )
    return terms.taken(slice(count)), texts[:count]


@kernel
def _accumulate(
    categories: np.ndarray,
    first_texts: np.ndarray,
    last_texts: np.ndarray,
    found: Found,
    weights: np.ndarray,
    names: Found,
    lineage_starts: np.ndarray,
    lineages: np.ndarray,
    kinds: np.ndarray,
    entry_of: np.ndarray,
    terms: TermWeights,
    texts: np.ndarray,
) -> int:
    features, owners, tf, examples, labels = terms
    # How many features of each kind the text, the name and the path have.
    sizes, count = np.zeros((3, KINDS)), 0
    for c in range(len(categories)):
        first, category = count, categories[c]
        for text in range(first_texts[c], last_texts[c]):
            if not weights[text]:
                continue
            for i in range(found.starts[text], found.starts[text + 1]):
                sizes[_TEXT, found.marks[i] & KIND_MASK] += 1
            for kind in range(KINDS):
                sizes[_TEXT, kind] = weights[text] / np.sqrt(sizes[_TEXT, kind])
            for i in range(found.starts[text], found.starts[text + 1]):
                feature = found.ids[i]
                if entry_of[feature] <= first:
                    features[count] = feature
                    entry_of[feature] = count = count + 1
                examples[entry_of[feature] - 1] += sizes[_TEXT, found.marks[i] & KIND_MASK]
                texts[entry_of[feature] - 1] += 1
            for kind in range(KINDS):
                sizes[_TEXT, kind] = 0

        for step in range(lineage_starts[category], lineage_starts[category + 1]):
            node = lineages[step]
            for i in range(names.starts[node], names.starts[node + 1]):
                feature = names.ids[i]
                if entry_of[feature] <= first:
                    features[count] = feature
                    entry_of[feature] = count = count + 1
                entry = entry_of[feature] - 1
                sizes[_PATH, kinds[feature]] += labels[entry] == 0
                sizes[_NAME, kinds[feature]] += node == category
                texts[entry] += node == category
                labels[entry] |= IN_NAME if node == category else ABOVE

        for entry in range(first, count):
            owners[entry], tf[entry] = category, examples[entry]
            if labels[entry]:
                tf[entry] += 1 / np.sqrt(sizes[_PATH, kinds[features[entry]]])
            if labels[entry] & IN_NAME:
                tf[entry] += 1 / np.sqrt(sizes[_NAME, kinds[features[entry]]])
        for kind in range(KINDS):
            sizes[_NAME, kind] = sizes[_PATH, kind] = 0
    return count
