"""Learn the vectors that stand for each category, from any vectors of its texts."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from hierdb.blend.index.embeddings import as_text_vectors
from hierdb.blend.index.prototypes import Prototypes, Space
from hierdb.blend.index.vectors import LENGTH, matrix_of
from hierdb.blend.spec import CENTROID, EXAMPLE, NAME, ROLES, TRAINED
from hierdb.blend.train.storing import as_lists
from hierdb.blend.train.vectors import descent
from hierdb.blend.train.vectors.descent import Trained
from hierdb.blend.train.vectors.lessons import HARD_NEGATIVES, Lessons, fair_share
from hierdb.parallel import chunks
from hierdb.score.embedding import unit_rows
from hierdb.store.connection import Connection

ANCESTORS_WEIGHT = 0.7
"""In a centroid, all the ancestors' names count as this much of an example."""
MOST_KEPT_EACH, MOST_KEPT = 32, 100_000
"""Examples that stay as prototypes. On naics, 8 each gain 0.4 points, 32 gain 0.7, and all 0.8."""
MOST_PASSES, ROWS_IN_TRAINING, ROWS_PER_TEXT = 8, 64_000_000, 30
"""Training reads about that many vectors at most. A text's categories cost as much as so many."""
FOLD_EFFORT = 0.5
"""A fold's vectors only show the reranker how far to trust them, and get this share of passes."""
ROWS_IN_UPDATE = 4_000_000
"""An update reads fewer, since most of its texts have been learned before."""


class Features(NamedTuple):
    """What training may move beside the categories."""

    held: sparse.csr_array
    """Lessons by features."""
    factors: np.ndarray
    trained: Trained
    tell_order: np.ndarray
    """Which are pairs. A stored example lacks those, or they would give its words' order away."""

    @classmethod
    def none(cls, texts: int, width: int) -> Features:
        nothing, vectors = np.empty(0, np.float32), np.empty((0, width), np.float32)
        return cls(
            sparse.csr_array((texts, 0), dtype=np.float32),
            nothing,
            Trained(vectors, nothing),
            nothing > 0,
        )

    def vectors(self) -> np.ndarray:
        return self.trained.vectors * self.factors[:, None]


class Learned(NamedTuple):
    """The rows of a space's two tables."""

    rows: pa.Table
    cells: pa.Table

    def store(self, connection: Connection, space: Space) -> None:
        connection.from_arrow(self.rows).insert_into(space.prototypes)
        if not len(connection.table(space.cells)):
            connection.from_arrow(self.cells).insert_into(space.cells)

    @classmethod
    def stored(cls, connection: Connection, space: Space) -> Learned:
        """With the trained prototypes alone."""
        rows = connection.table(space.prototypes).filter("role = 'trained'").to_arrow_table()
        return cls(rows, connection.table(space.cells).order("cell").to_arrow_table())


def learn(lessons: Lessons, counted: np.ndarray, fixed: np.ndarray, features: Features) -> Learned:
    """From the `counted` lessons. `fixed` is each lesson's pretrained vector."""
    start = _centroids(lessons, counted, _whole(fixed, features))
    squares = np.full(len(start), descent.CATEGORY_SQUARE, np.float32)
    effort = 1 if np.array_equal(counted, lessons.is_answer) else FOLD_EFFORT
    passes = max(2, round(effort * _passes(features, ROWS_IN_TRAINING)))
    categories = Trained(start, squares)
    trained = _trained(lessons, counted, passes, fixed, features, categories, lessons.lineages)
    centres = _cell_centres(trained[np.unique(lessons.categories[counted])])
    return _as_rows(lessons, counted, fixed, features, trained, centres, MOST_KEPT)


def go_on(
    space: Space, earlier: Learned, lessons: Lessons, fixed: np.ndarray, features: Features
) -> Learned:
    """Train the lessons' categories further, against all others as they stand."""
    size, width = len(lessons.lineages), fixed.shape[1]
    start, allowed = np.zeros((size, width), np.float32), np.zeros(size, np.bool_)
    ids = earlier.rows["category_id"].to_numpy()
    start[ids], allowed[ids] = matrix_of(earlier.rows["vector"], width) / LENGTH, True
    texts = as_text_vectors(_whole(fixed, features))
    hard = Prototypes(space, *earlier, size, width).nearest(texts, allowed, HARD_NEGATIVES)
    lessons.set_negatives(hard, allowed)

    counted = lessons.is_answer
    # Each old example has had its say, so a category with many moves little.
    examples = np.bincount(lessons.categories[counted], minlength=size)
    squares = np.where(examples > 0, examples, np.inf).astype(np.float32)
    no_ancestors = np.empty((size, 0), np.int32)
    passes, categories = math.ceil(_passes(features, ROWS_IN_UPDATE)), Trained(start, squares)
    trained = _trained(lessons, counted, passes, fixed, features, categories, no_ancestors)
    centres = matrix_of(earlier.cells["vector"], width)
    most_kept = MOST_KEPT_EACH * size
    return _as_rows(lessons, counted, fixed, features, trained, centres, most_kept)


def _passes(features: Features, rows: int) -> float:
    """How many fit in reading so many vectors."""
    in_a_pass = features.held.nnz + ROWS_PER_TEXT * features.held.shape[0]
    return min(MOST_PASSES, rows / max(1, in_a_pass))


def _trained(
    lessons: Lessons,
    counted: np.ndarray,
    passes: int,
    fixed: np.ndarray,
    features: Features,
    categories: Trained,
    lineages: np.ndarray,
) -> np.ndarray:
    held = features.held
    rows = held.indptr.astype(np.int64), held.indices.astype(np.int32)
    truths = lessons.categories.copy()  # Numba would compile again for a read-only array
    texts = descent.Texts(fixed, *rows, truths, lessons.negatives, lessons.weights)
    chosen = np.flatnonzero(counted)
    return descent.descend(
        texts, chosen, passes, features.trained, features.factors, categories, lineages
    )


def _whole(
    fixed: np.ndarray, features: Features, rows: slice | np.ndarray = slice(None)
) -> np.ndarray:
    held = features.held[rows]
    entries = features.factors[held.indices], held.indices, held.indptr
    sums = sparse.csr_array(entries, held.shape) @ features.trained.vectors
    sums += fixed[rows]
    return unit_rows(sums)


def _centroids(lessons: Lessons, counted: np.ndarray, texts: np.ndarray) -> np.ndarray:
    size, lineages = len(lessons.lineages), lessons.lineages

    def sums(weights: np.ndarray) -> np.ndarray:
        places = lessons.categories, np.arange(len(texts))
        return sparse.csr_array((weights.astype(np.float32), places), (size, len(texts))) @ texts

    below, level = np.nonzero((lineages >= 0) & (lineages != np.arange(size)[:, None]))
    above = sparse.csr_array(
        (np.ones(len(below), np.float32), (below, lineages[below, level])), (size, size)
    )
    ancestors = unit_rows(above @ sums(lessons.is_name))
    return unit_rows(sums(counted * lessons.weights) + ANCESTORS_WEIGHT * ancestors)


def _cell_centres(vectors: np.ndarray) -> np.ndarray:
    """Spherical k-means. Twice the root of their number balances the search's two steps."""
    count = round(2 * len(vectors) ** 0.5) if len(vectors) > 128 else 1
    sample = _whole_numbers(np.random.default_rng(0).permutation(vectors)[: 24 * count])
    centres = sample[:count]
    for _ in range(5):
        places = _nearest_centres(sample, centres), np.arange(len(sample))
        members = sparse.csr_array((np.ones(len(sample), np.float32), places), (count, len(sample)))
        centres = _whole_numbers(unit_rows(members @ sample))
    return centres


def _nearest_centres(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    columns = centres.T.astype(np.float32)
    return np.concatenate([(vectors[p] @ columns).argmax(1) for p in chunks(len(vectors), 4096)])


def _whole_numbers(units: np.ndarray) -> np.ndarray:
    scaled = LENGTH * units
    return scaled.round(out=scaled).clip(-127, 127, out=scaled).astype(np.int8)


def _as_rows(
    lessons: Lessons,
    counted: np.ndarray,
    fixed: np.ndarray,
    features: Features,
    trained: np.ndarray,
    centres: np.ndarray,
    most_kept: int,
) -> Learned:
    answers, rows = np.unique(lessons.categories[counted]), np.flatnonzero(counted)
    owners = lessons.categories[rows]
    each = min(MOST_KEPT_EACH, fair_share(np.bincount(owners), most_kept))
    kept = rows[np.arange(len(rows)) - np.searchsorted(owners, owners) < each]
    labels = kept[lessons.is_label[kept]]
    cells = _nearest_centres(_whole_numbers(trained[answers]), centres)
    by_cell = np.argsort(cells, kind="stable")  # so that a search in SQL can skip the other cells

    def of_role(role: int, ids: np.ndarray, units: np.ndarray, **more: pa.Array) -> pa.Table:
        columns = {"category_id": ids, "role": pa.repeat(ROLES[role], len(ids))}
        columns |= {"cell": pa.nulls(len(ids), pa.int64())}
        columns |= {"fingerprint": pa.nulls(len(ids), pa.uint64())}
        table = pa.table(columns | more | {"vector": as_lists(_whole_numbers(units))})
        return table.filter(units.any(axis=1) | (role == TRAINED))

    unordered = features._replace(factors=features.factors * ~features.tell_order)
    examples = pa.array(lessons.fingerprints[kept], mask=lessons.splits[kept] < 0)
    tables = (
        of_role(TRAINED, answers[by_cell], trained[answers[by_cell]], cell=cells[by_cell]),
        of_role(
            EXAMPLE, lessons.categories[kept], _whole(fixed, unordered, kept), fingerprint=examples
        ),
        of_role(CENTROID, answers, _centroids(lessons, counted, unit_rows(fixed))[answers]),
        of_role(NAME, lessons.categories[labels], unit_rows(fixed[labels])),
    )
    numbered = {"cell": np.arange(len(centres)), "vector": as_lists(centres)}
    return Learned(pa.concat_tables(tables), pa.table(numbered))
