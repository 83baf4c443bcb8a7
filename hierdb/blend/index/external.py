"""Evidence that is worked out for many texts at once: entities, and the sentence embedding."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from hierdb.blend.index.embeddings import as_text_vectors, embedded
from hierdb.blend.index.index import Evidence
from hierdb.blend.index.prototypes import OF_SENTENCES, Prototypes
from hierdb.blend.spec import COLUMN
from hierdb.blend.text.strings import Strings
from hierdb.blend.text.words import Lexicon
from hierdb.score.embedding import Embedder
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot

Rows = slice | np.ndarray
Source = Callable[[Rows], Evidence]
"""The evidence on any of some texts."""
PartSource = Callable[[slice], Evidence]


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
                width = self._embedder.width
                self._prototypes = Prototypes.load(cursor, OF_SENTENCES, categories, width)

    def embedding(
        self, texts: Callable[[], list[str]], under: str | None, allowed: np.ndarray
    ) -> list[Source]:
        if not self._embedder:
            return []
        vectors = as_text_vectors(embedded(self._embedder, texts()))
        evidence, everywhere = self._prototypes.evidence, under is not None
        return [lambda part: evidence(vectors[part], allowed, everywhere=everywhere)]

    def entities(self, texts: Strings, under: str | None) -> list[Source]:
        if not self._enriched:
            return []
        # Only an entity with an unknown word counts, and asking SQL takes long.
        asked = self._lexicon.has_unknown_word(texts)
        if not asked.any():
            return []
        with self._snapshot.cursor() as cursor:
            rows = pa.table({"text_id": np.arange(texts.size), "text": texts.arrow()})
            cursor.register("work_entity_texts", rows.filter(asked))
            return [entity_signal(scripts.run(cursor, "blend/entities", under=under), texts.size)]


def entity_signal(result: Connection, texts: int) -> Source:
    """A signal that is 0 but for the rows of (text_id, category_id, value, place) just queried."""
    rows = result.fetchnumpy()
    shape = texts, scripts.scalar(result, "SELECT _hierdb.links_of_a_text()")
    suggested, values = np.full(shape, -1, np.int32), np.zeros(shape)
    suggested[rows["text_id"], rows["place"]] = rows["category_id"]
    values[rows["text_id"], rows["place"]] = rows["value"]

    def evidence(part: Rows) -> Evidence:
        def write(candidates: np.ndarray, signals: np.ndarray) -> None:
            same = candidates[:, :, None] == suggested[part][:, None]
            signals[:, :, COLUMN["entity"]] = (same * values[part][:, None]).sum(axis=2)

        return Evidence("entities", suggested[part], write)

    return evidence
