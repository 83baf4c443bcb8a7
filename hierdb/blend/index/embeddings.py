"""How near a text's embedding lies to each category's: two more signals, and more candidates."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.index import External
from hierdb.parallel import chunks
from hierdb.score.embedding import Embedder
from hierdb.store.connection import Connection
from hierdb.store.soundness import Fault

SUGGESTIONS = 8


class Embeddings(NamedTuple):
    """Row i is of category i, and has length 1."""

    centroids: np.ndarray
    names: np.ndarray

    def signals(self, texts: np.ndarray, allowed: np.ndarray) -> dict[str, External]:
        """For the embeddings of some texts. A row of zeros gets no candidates."""
        count = min(SUGGESTIONS, len(allowed))
        nearest = np.full((len(texts), count), -1, np.int32)
        for part in chunks(len(texts), 128):
            cosines = np.where(allowed, texts[part] @ self.centroids.T, 0)
            best = np.sort(np.argpartition(-cosines, count - 1, axis=1)[:, :count])
            nearest[part] = np.where(np.take_along_axis(cosines, best, axis=1) > 0, best, -1)

        def signal(suggested: np.ndarray, vectors: np.ndarray) -> External:
            return External(
                suggested, lambda part, among: np.einsum("tw,tcw->tc", texts[part], vectors[among])
            )

        return {
            "similarity": signal(nearest, self.centroids),
            "name_similarity": signal(nearest[:, :0], self.names),
        }


def text_vectors(embedder: Embedder, texts: list[str]) -> np.ndarray:
    """A text without a letter or a digit is no evidence, and gets zeros."""
    vectors = embedder(texts)
    vectors[[not any(map(str.isalnum, each)) for each in texts]] = 0
    return vectors


def load_embeddings(connection: Connection, categories: int, width: int) -> Embeddings:
    rows = connection.table("_hierdb.blend_embeddings").to_arrow_table()
    embeddings = Embeddings(*np.zeros((2, categories, width), np.float32))
    for vectors, name in zip(embeddings, ("centroid", "name"), strict=True):
        stored = rows[name].combine_chunks().flatten().to_numpy(zero_copy_only=False)
        if len(stored) != len(rows) * width or not (abs(stored) < 2).all():
            raise Fault("its embeddings do not suit the embedding model")
        vectors[rows["category_id"]] = stored.reshape(-1, width)
    return embeddings
