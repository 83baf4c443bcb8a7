"""Signals that come from outside the index: entities, and on a semantic model the embedding."""

import numpy as np
import pyarrow as pa

from hierdb.blend.index import embeddings
from hierdb.blend.index.index import External
from hierdb.blend.text.strings import Strings
from hierdb.blend.text.words import Lexicon
from hierdb.score.embedding import Embedder
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot


class Sources:
    def __init__(
        self, snapshot: Snapshot, lexicon: Lexicon, embedding: str, categories: int, threads: int
    ) -> None:
        self._snapshot, self._enriched = snapshot, "probase" in snapshot.parameters
        self._lexicon = lexicon
        self.is_semantic, pin = bool(embedding), snapshot.settings.get("embedding_pin")
        self._embedder = Embedder(embedding, threads, pin) if embedding else None
        if self._embedder:
            with snapshot.cursor() as cursor:
                self._embeddings = embeddings.load_embeddings(
                    cursor, categories, self._embedder.width
                )

    def signals(
        self, texts: Strings, under: str | None, allowed: np.ndarray
    ) -> dict[str, External]:
        """Those of `spec.EXTERNAL` that are not 0 throughout."""
        entities = self._entities(texts, under) if self._enriched else {}
        if not self._embedder:
            return entities
        vectors = embeddings.text_vectors(self._embedder, texts.arrow().to_pylist())
        return entities | self._embeddings.signals(vectors, allowed)

    def _entities(self, texts: Strings, under: str | None) -> dict[str, External]:
        # Only an entity with an unknown word counts, and asking SQL takes long.
        asked = self._lexicon.may_hold_unknown_word(texts)
        if not asked.any():
            return {}
        with self._snapshot.cursor() as cursor:
            rows = pa.table({"text_id": np.arange(texts.size), "text": texts.arrow()})
            cursor.register("work_entity_texts", rows.filter(asked))
            return entity_signal(scripts.run(cursor, "blend/entities", under=under), texts.size)


def entity_signal(result: Connection, texts: int) -> dict[str, External]:
    """A signal that is 0 but for the rows of (text_id, category_id, value, place) just queried."""
    rows = result.fetchnumpy()
    shape = texts, scripts.scalar(result, "SELECT _hierdb.links_of_a_text()")
    suggested, values = np.full(shape, -1, np.int32), np.zeros(shape)
    suggested[rows["text_id"], rows["place"]] = rows["category_id"]
    values[rows["text_id"], rows["place"]] = rows["value"]

    def of_candidates(part: slice, candidates: np.ndarray) -> np.ndarray:
        same = candidates[:, :, None] == suggested[part, None, :]
        return (same * values[part, None, :]).sum(axis=2)

    return {"entity": External(suggested, of_candidates)}
