"""What each feature of a passage adds to its candidates' scores, as in `sql/blend/parts.sql`.

For one candidate the reranker is linear, so a feature's part is each signal's slope times what the
feature added to that signal.
"""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.index import Index
from hierdb.blend.index.postings import Postings, Scratch, join, mark, unmark
from hierdb.blend.index.query import Query
from hierdb.blend.index.reranker import Reranker
from hierdb.blend.index.signals import BRANCH_COLUMNS, NORMS, OWN_COLUMNS
from hierdb.blend.index.vectors import LENGTH, text_vectors, vector_terms
from hierdb.blend.index.word_vectors import WordVectors
from hierdb.blend.spec import CENTROID, COLUMN, NAME, STEM, TRAITS, VECTORS, WEIGHTS
from hierdb.blend.text.features import KIND_MASK, Found
from hierdb.blend.text.words import Words
from hierdb.jit import kernel

SOURCES = "examples", "ancestors", "name"
FROM_EXAMPLES, FROM_ANCESTORS, FROM_NAME = range(len(SOURCES))
_IS_MIXED = np.array([weight.source == "mixed" for weight in WEIGHTS])
_NAME_COVERED = [weight.name for weight in WEIGHTS].index("name_covered")
_SIZE = [trait.name for trait in TRAITS].index("size")


class Parts(NamedTuple):
    """Arrays with an entry for each part."""

    candidates: np.ndarray
    """By their place among those asked for."""
    marks: np.ndarray
    """Of the feature, as in `Found`."""
    sources: np.ndarray
    values: np.ndarray


def slopes_of(signals: np.ndarray, wanted: list[int], reranker: Reranker) -> np.ndarray:
    """The `wanted` candidates by signals, from the signals of all of a passage's candidates."""
    bias, on_own, on_best, output = reranker
    is_active = bias + signals.max(axis=0) @ on_best + signals[wanted] @ on_own > 0
    return (is_active * output) @ on_own.T


def own_parts(
    query: Query, ids: np.ndarray, slopes: np.ndarray, index: Index, examples_shares: np.ndarray
) -> list[Parts]:
    own = index.weights.own
    rows, features = _hits(own, query.ids[: query.starts[1]], ids[None], index.scratch())
    candidates = (own.categories[rows, None] == ids).nonzero()[1]
    marks, weights = query.marks[features], own.columns[rows]
    kinds = marks & KIND_MASK
    values = weights * slopes[candidates[:, None], OWN_COLUMNS[kinds]]
    values *= query.emphasis[features, None] * (query.scales[0, :, None] ** NORMS)[kinds]
    of_examples = (values @ _IS_MIXED) * examples_shares[rows]
    holders = np.where(weights[:, _NAME_COVERED] > 0, FROM_NAME, FROM_ANCESTORS)
    return [
        Parts(candidates, marks, np.full(len(rows), FROM_EXAMPLES), of_examples),
        Parts(candidates, marks, holders, values.sum(axis=1) - of_examples),
    ]


def branch_parts(query: Query, ids: np.ndarray, slopes: np.ndarray, index: Index) -> Parts:
    branches, relatives = index.weights.branches, index.weights.relatives[ids]
    stems = np.count_nonzero(query.marks[: query.starts[1]] & KIND_MASK == STEM)
    rows, features = _hits(branches, query.ids[:stems], relatives.reshape(1, -1), index.scratch())
    hits, candidates, relations = (branches.categories[rows, None, None] == relatives).nonzero()
    rows, features = rows[hits], features[hits]
    values = branches.columns[rows] * slopes[candidates[:, None], BRANCH_COLUMNS[relations]]
    units = query.emphasis[features] * query.scales[0, STEM]
    sources = np.full(len(rows), FROM_ANCESTORS)
    return Parts(candidates, query.marks[features], sources, units * values.sum(axis=1))


def vector_parts(
    words: Words,
    found: Found,
    ids: np.ndarray,
    slopes: np.ndarray,
    index: Index,
    vectors: WordVectors,
) -> tuple[Parts, list[list[int]]]:
    """With each candidate's fingerprints: those of the prototypes that gave it a signal."""
    meanings, features, prototypes = vectors
    (text,) = text_vectors(words, found, meanings, features)
    marks, terms = vector_terms(words, found, meanings, features)
    closest = [prototypes.closest(text, id) for id in ids.tolist()]
    # Each candidate's prototypes times their slopes, by source and by the vector that they meet.
    pulls = np.zeros((2, len(ids), len(SOURCES), terms.shape[2]))
    for place, by_role in enumerate(closest):
        has_examples = index.weights.traits[ids[place], _SIZE] != 0
        for role, (prototype, _) in by_role.items():
            source = FROM_EXAMPLES if has_examples and role != NAME else FROM_NAME
            slope = slopes[place, COLUMN[VECTORS[role]]] / LENGTH**2
            pulls[int(role >= CENTROID), place, source] += slope * prototype
    values = (pulls @ terms.transpose(0, 2, 1)[:, None]).sum(axis=0)
    candidates, sources, which = places = values.nonzero()
    fingerprints = [[fingerprint for _, fingerprint in each.values()] for each in closest]
    return Parts(candidates, marks[which], sources, values[places]), fingerprints


@kernel
def _hits(
    postings: Postings, features: np.ndarray, nodes: np.ndarray, scratch: Scratch
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that join some features to a row of nodes, and the place of each one's feature."""
    marked = mark(nodes, 0, scratch)
    found = join(postings, features, 0, len(features), marked, scratch)
    unmark(marked, scratch)
    return scratch.rows[:found].copy(), scratch.owners[:found].copy()
