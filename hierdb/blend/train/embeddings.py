"""Embed the categories: each one's name, and the centroid of that and some of its examples."""

import numpy as np
import pyarrow as pa

from hierdb import progress
from hierdb.blend.index.embeddings import Embeddings
from hierdb.blend.train.corpus import Span
from hierdb.parallel import chunks
from hierdb.score.embedding import Embedder, unit_rows
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings, write_settings

EXAMPLES_IN_ALL, FEWEST_EACH, MOST_EACH = 150_000, 2, 64
"""An embedding costs a millisecond or more, and a centroid soon stops moving."""


class Embedded:
    """The embeddings of the names and examples of the categories in work_blend_scope."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        threads = scripts.scalar(connection, "SELECT current_setting('threads')")
        self._embedder = Embedder(name, threads, read_settings(connection).get("embedding_pin"))
        write_settings(connection, embedding_pin=self._embedder.pin)
        self._size = scripts.scalar(
            connection, "SELECT max(category_id) + 1 FROM _hierdb.categories"
        )
        each = min(MOST_EACH, max(FEWEST_EACH, EXAMPLES_IN_ALL // self._size))
        rows = connection.sql(scripts.source("blend/train/embedded_texts"), params={"each": each})
        table = rows.to_arrow_table()
        self._owners, self._splits = table["category_id"].to_numpy(), table["split"].to_numpy()
        self._is_name = table["is_name"].to_numpy()
        self._known: dict[str, np.ndarray] = {}
        self._vectors = self.vectors(table["text"].to_pylist())

    def vectors(self, texts: list[str]) -> np.ndarray:
        new = sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text))
        with progress.task("Embedding texts", total=len(new)) as advance:
            for part in chunks(len(new), 2048):
                self._known.update(zip(new[part], self._embedder(new[part]), strict=True))
                advance(len(new[part]))
        rows = [self._known[text] for text in texts]
        return np.array(rows, np.float32).reshape(-1, self._embedder.width)

    def embeddings(self, held_out: Span = (0, 0)) -> Embeddings:
        sums, names = np.zeros((2, self._size, self._embedder.width), np.float32)
        counted = (self._splits < held_out[0]) | (self._splits >= held_out[1])
        np.add.at(sums, self._owners[counted], self._vectors[counted])
        names[self._owners[self._is_name]] = self._vectors[self._is_name]
        return Embeddings(unit_rows(sums), names)

    def store(self) -> None:
        ids = self._owners[self._is_name]
        columns = [
            pa.FixedSizeListArray.from_arrays(each[ids].ravel(), self._embedder.width)
            for each in self.embeddings()
        ]
        rows = pa.table([ids, *columns], names=["category_id", "centroid", "name"])
        self._connection.execute(
            "DELETE FROM _hierdb.blend_embeddings WHERE category_id IN (FROM work_blend_scope)"
        )
        self._connection.from_arrow(rows).insert_into("_hierdb.blend_embeddings")
