"""From documents to the working tables of weights, with or without a fold."""

from collections.abc import Iterator
from contextlib import nullcontext

import numpy as np
import pyarrow as pa
from scipy import sparse

from hierdb.score.memory.features import KINDS, Found
from hierdb.score.memory.index import Index, Reader
from hierdb.score.memory.strings import Strings
from hierdb.store import scripts
from hierdb.store.connection import Connection

BATCH_BYTES = 2**21


class Tables:
    """The documents of work_blend_scope(category_id), counted once for all folds.

    Folds 0 to `folds` - 1 each hold a `share` of the documents, and one more holds the rest.
    """

    def __init__(self, connection: Connection, folds: int = 0, share: float = 1) -> None:
        self.connection = connection
        self.cursors = lambda: nullcontext(connection)
        scripts.run(connection, "blend/documents", folds=folds, share=share)
        scripts.run(connection, "blend/vocabulary")
        self._reader = Reader(self.cursors, "work_blend_vocabulary")
        self._count_examples()
        self._list_names()

    def derive(self, shortlist: int, held_out: int | None = None) -> None:
        scripts.run(self.connection, "blend/categories", held_out=held_out)
        scripts.run(self.connection, "blend/masses", held_out=held_out)
        scripts.run(self.connection, "blend/weights", shortlist=shortlist)

    def index(self) -> Index:
        """What was last derived, in memory."""
        reader = Reader(self.cursors, "work_blend_features", like=self._reader)
        return Index(self.cursors, reader, "work_blend_")

    def texts(self, column: pa.ChunkedArray) -> Strings:
        return self._reader.alphabet.ready(Strings.of(column))

    def _count_examples(self) -> None:
        for rows, found in self._read(scripts.source("blend/examples")):
            categories, folds = rows["category_id"].to_numpy(), rows["fold"].to_numpy()
            firsts = np.flatnonzero(np.diff(categories, prepend=-1) | np.diff(folds, prepend=-2))
            sums = self._summed(found, firsts)
            groups = np.repeat(firsts, np.diff(sums.indptr))
            self._insert(
                "work_blend_examples",
                feature_id=sums.indices // KINDS,
                category_id=categories[groups],
                fold=folds[groups],
                kind=sums.indices % KINDS,
                mass=sums.data.real.copy(),
                texts=sums.data.imag.copy(),
            )

    def _summed(self, found: Found, firsts: np.ndarray) -> sparse.csr_array:
        """Sum the runs of texts that start at `firsts`: mass is real, and texts are imaginary."""
        texts = np.repeat(np.arange(len(found.words)), np.diff(found.starts))
        vectors = texts * KINDS + found.kinds
        masses = (1 / np.sqrt(np.bincount(vectors).clip(1)) + 1j).astype(np.complex64)[vectors]
        starts = found.starts[np.append(firsts, len(found.words))]
        sums = sparse.csr_array(
            (masses, found.ids * KINDS + found.kinds, starts),
            shape=(len(firsts), max(1, self._reader.size * KINDS)),
        )
        sums.sum_duplicates()
        return sums

    def _list_names(self) -> None:
        names = "SELECT category_id, text FROM work_blend_labels WHERE part <> 'description'"
        for rows, found in self._read(names):
            nodes = np.repeat(rows["category_id"].to_numpy(), np.diff(found.starts))
            self._insert("work_blend_names", feature_id=found.ids, node_id=nodes, kind=found.kinds)

    def _read(self, query: str) -> Iterator[tuple[pa.Table, Found]]:
        rows = self.connection.sql(query).to_arrow_table()
        step = max(1, len(rows) * BATCH_BYTES // max(1, rows.nbytes))
        for start in range(0, len(rows), step):
            batch = rows.slice(start, step)
            yield batch, self._reader.find(self.texts(batch["text"]))

    def _insert(self, table: str, **columns: np.ndarray) -> None:
        self.connection.from_arrow(pa.table(columns)).insert_into(table)
