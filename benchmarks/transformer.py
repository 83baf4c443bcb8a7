"""The other kind of peer: a frozen sentence transformer, and the nearest centroid."""

from functools import cache

import numpy as np
from lessons import Rows

from hierdb.blend.spec import DEFAULT_EMBEDDING
from hierdb.score.embedding import Embedder, unit_rows

CHARACTERS_READ = 600


@cache
def embedder() -> Embedder:
    return Embedder(DEFAULT_EMBEDDING, threads=0)


def exact_accuracy(paths: list[str], examples: Rows, test: Rows) -> float:
    """A category's centroid is that of its name and its examples."""

    def embedded(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        vectors = embedder()([text[:CHARACTERS_READ] for text, _ in rows])
        return vectors, np.array([numbers[path] for _, path in rows])

    numbers = {path: number for number, path in enumerate(paths)}
    names = [(path.rpartition(" > ")[2].replace("_", " "), path) for path in paths]
    (vectors, owners), (texts, truths) = embedded(names + examples), embedded(test)
    sums = np.zeros((len(paths), vectors.shape[1]), np.float32)
    np.add.at(sums, owners, vectors)
    return ((texts @ unit_rows(sums).T).argmax(axis=1) == truths).mean()
