"""Evidence from beside the index, and the sentence embedding as one source of it."""

from collections.abc import Callable

import numpy as np

from hierdb.blend.index.embeddings import as_text_vectors, embedded
from hierdb.blend.index.index import Evidence
from hierdb.blend.index.prototypes import OF_SENTENCES, Prototypes
from hierdb.score.embedding import Embedder
from hierdb.store.reading import Snapshot

Rows = slice | np.ndarray
Source = Callable[[Rows], Evidence]
"""The evidence on any of some texts."""
PartSource = Callable[[slice], Evidence]


class Sentences:
    """A semantic model's network, and its prototypes."""

    def __init__(self, snapshot: Snapshot, embedding: str, categories: int, threads: int) -> None:
        self._embedder = Embedder(embedding, threads, snapshot.settings.get("embedding_pin"))
        with snapshot.cursor() as cursor:
            width = self._embedder.width
            self._prototypes = Prototypes.load(cursor, OF_SENTENCES, categories, width)

    def source(self, texts: list[str], under: str | None, allowed: np.ndarray) -> Source:
        vectors = as_text_vectors(embedded(self._embedder, texts))
        evidence, everywhere = self._prototypes.evidence, under is not None
        return lambda part: evidence(vectors[part], allowed, everywhere=everywhere)
