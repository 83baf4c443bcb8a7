"""Candidates and signals from texts' vectors, as `sql/blend/vectors.sql` has them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.blend.index.index import Evidence
from hierdb.blend.index.retrieval import keep_largest, rank_key, ranked_id
from hierdb.blend.index.vectors import LENGTH, matrix_of
from hierdb.blend.spec import CENTROID, COLUMN, CONSTANTS, EMBEDDING, ROLES, TRAINED, VECTORS
from hierdb.jit import CACHE_LINE, inlined, kernel, prefetch
from hierdb.store.connection import Connection
from hierdb.store.soundness import Fault

NO_FINGERPRINT = 2**64 - 1


class Space(NamedTuple):
    """One kind of vector: where its prototypes are stored, and how widely they are searched."""

    source: str
    prototypes: str
    cells: str
    signals: Sequence[str]
    cells_searched: int
    candidates: int


OF_WORDS = Space(
    "vectors",
    "_hierdb.blend_prototypes",
    "_hierdb.blend_cells",
    VECTORS,
    CONSTANTS["cells_searched"],
    CONSTANTS["vector_candidates"],
)
# Beside the cost of a sentence embedding, a wider search is free.
OF_SENTENCES = Space(
    "embedding", "_hierdb.blend_embeddings", "_hierdb.blend_embedding_cells", EMBEDDING, 48, 8
)


class Prototypes:
    def __init__(
        self, space: Space, rows: pa.Table, cells: pa.Table, categories: int, width: int
    ) -> None:
        """From the rows of a space's two tables. Category ids lie below `categories`."""
        self._space = space
        self._columns = np.array([COLUMN[name] for name in space.signals])
        owners, vectors = rows["category_id"].to_numpy(), matrix_of(rows["vector"], width)
        roles = np.array(pc.index_in(rows["role"], pa.array(ROLES)).fill_null(-1))
        trained = np.flatnonzero(roles == TRAINED)
        homes = np.array(rows["cell"].fill_null(-1))[trained]
        numbered = np.array_equal(cells["cell"], np.arange(len(cells)))
        if not numbered or (roles < 0).any() or ((homes < 0) | (homes >= len(cells))).any():
            raise Fault("its prototypes have impossible roles or cells")
        self._centres = matrix_of(cells["vector"], width)
        starts, order = _grouped(owners, categories)
        self._by_category = starts, roles[order].astype(np.int32), vectors[order]
        self._fingerprints = np.array(rows["fingerprint"].fill_null(NO_FINGERPRINT))[order]
        starts, order = _grouped(homes, len(cells))
        self._by_cell = starts, owners[trained[order]].astype(np.int32), vectors[trained[order]]

    @classmethod
    def load(cls, connection: Connection, space: Space, categories: int, width: int) -> Prototypes:
        rows = connection.table(space.prototypes).to_arrow_table()
        cells = connection.table(space.cells).order("cell").to_arrow_table()
        return cls(space, rows, cells, categories, width)

    def nearest(
        self, texts: np.ndarray, allowed: np.ndarray, count: int, *, everywhere: bool = False
    ) -> np.ndarray:
        """The best `count` allowed categories of each text, or -1. `everywhere` reads all cells."""
        searched = 0 if everywhere else min(self._space.cells_searched, len(self._centres))
        return _nearest(texts, self._centres, searched, *self._by_cell, allowed, count)

    def evidence(
        self, texts: np.ndarray, allowed: np.ndarray, *, everywhere: bool = False
    ) -> Evidence:
        """`texts` is shaped as `text_vectors` gives it."""

        def write(candidates: np.ndarray, signals: np.ndarray) -> None:
            _cosines(texts, *self._by_category, self._columns, candidates, signals)

        nearest = self.nearest(texts, allowed, self._space.candidates, everywhere=everywhere)
        return Evidence(self._space.source, nearest, write)

    def closest(self, text: np.ndarray, category: int) -> dict[int, tuple[np.ndarray, int]]:
        """For each role that gives the category a signal, the prototype and its fingerprint."""
        starts, roles, vectors = self._by_category
        rows = slice(starts[category], starts[category + 1])
        products = (vectors[rows] @ text.T.astype(np.float64)).tolist()
        ranked = sorted(
            (-both[role >= CENTROID], fingerprint, role, row)
            for row, (both, role, fingerprint) in enumerate(
                zip(products, roles[rows].tolist(), self._fingerprints[rows].tolist(), strict=True),
                rows.start,
            )
        )
        return {role: (vectors[row], key) for less, key, role, row in reversed(ranked) if less < 0}


def _grouped(groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each group starts, in the order that sorts them; and that order."""
    order = np.argsort(groups, kind="stable")
    return np.searchsorted(groups[order], np.arange(count + 1)), order


@inlined
def _product(texts: np.ndarray, text: int, which: int, vectors: np.ndarray, row: int) -> np.int32:
    total = np.int32(0)
    for i in range(np.uint64(vectors.shape[1])):
        total = np.int32(total + texts[text, which, i] * vectors[row, i])
    return total


@kernel
def _nearest(
    texts: np.ndarray,
    centres: np.ndarray,
    searched: int,
    starts: np.ndarray,
    categories: np.ndarray,
    vectors: np.ndarray,
    allowed: np.ndarray,
    count: int,
) -> np.ndarray:
    nearest = np.empty((len(texts), count), np.int32)
    cells, keys = np.empty(searched, np.int64), np.empty(count, np.int64)
    for text in range(len(texts)):
        cells[:], keys[:] = -1, -1
        for cell in range(len(centres) if searched else 0):
            key = rank_key(2**31 + _product(texts, text, 0, centres, cell), cell)
            if key > cells[searched - 1]:
                keep_largest(cells, key)
        for i in range(searched or len(centres)):
            cell = ranked_id(cells[i]) if searched else i
            for row in range(starts[cell], starts[cell + 1]):
                if allowed[categories[row]]:
                    product = _product(texts, text, 0, vectors, row)
                    if product > 0 and rank_key(product, categories[row]) > keys[count - 1]:
                        keep_largest(keys, rank_key(product, categories[row]))
        for i in range(count):
            nearest[text, i] = ranked_id(keys[i])
    return nearest


@kernel
def _cosines(
    texts: np.ndarray,
    starts: np.ndarray,
    roles: np.ndarray,
    vectors: np.ndarray,
    columns: np.ndarray,
    candidates: np.ndarray,
    signals: np.ndarray,
) -> None:
    for text in range(len(texts)):
        for c in range(candidates.shape[1]):
            first = starts[max(0, candidates[text, c])] * vectors.shape[1]
            for at in range(first, first + len(ROLES) * vectors.shape[1], CACHE_LINE):
                prefetch(vectors, np.uint64(at))
        for c in range(candidates.shape[1]):
            category = candidates[text, c]
            if category < 0:
                break
            for row in range(starts[category], starts[category + 1]):
                product = _product(texts, text, int(roles[row] >= CENTROID), vectors, row)
                column = columns[roles[row]]
                signals[text, c, column] = max(signals[text, c, column], product * (1 / LENGTH**2))
