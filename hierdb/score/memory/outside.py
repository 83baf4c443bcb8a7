"""Signals that come from outside the index: entities, and on a semantic model the embedding."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from hierdb.score.embedding import Embedder
from hierdb.score.memory import meanings
from hierdb.score.memory.index import Outside
from hierdb.score.memory.strings import Strings
from hierdb.score.memory.words import Lexicon
from hierdb.store import scripts
from hierdb.store.reading import Snapshot

OUTSIDE = ("entity", *meanings.SIGNALS)
MOST_LINKS = 5
"""How many categories `strongest_links` gives a text at most."""


class Sources:
    def __init__(
        self, snapshot: Snapshot, lexicon: Lexicon, embedding: str, categories: int, threads: int
    ) -> None:
        self._snapshot, self._enriched = snapshot, "probase" in snapshot.parameters
        self._lexicon = lexicon
        self._embedder = Embedder(embedding, threads) if embedding else None
        if self._embedder:
            with snapshot.cursor() as cursor:
                self._meanings = meanings.load_meanings(cursor, categories, self._embedder.width)

    def signals(
        self, texts: Strings, under: str | None, allowed: np.ndarray
    ) -> list[Outside | None]:
        """One for each of OUTSIDE; None where it is always 0."""
        entities = self._entities(texts, under) if self._enriched else None
        if not self._embedder:
            return [entities, None, None]
        strings = texts.arrow().to_pylist()
        vectors = self._embedder(strings)
        vectors[[not any(map(str.isalnum, each)) for each in strings]] = 0
        return [entities, *self._meanings.signals(vectors, allowed)]

    def _entities(self, texts: Strings, under: str | None) -> Outside | None:
        # Only an entity with an unknown word counts, and asking SQL takes long.
        asked = self._lexicon.may_hold_unknown_word(texts)
        if not asked.any():
            return None
        with self._snapshot.cursor() as cursor:
            rows = pa.table({"text_id": np.arange(texts.size), "text": texts.arrow()})
            cursor.register("work_entity_texts", rows.filter(asked))
            return listed(
                scripts.run(cursor, "blend/entities", under=under).fetchnumpy(), texts.size
            )


def listed(rows: Mapping[str, Any], texts: int) -> Outside:
    """A signal that is 0 but for the rows of (text_id, category_id, value, place)."""
    shape = texts, MOST_LINKS
    suggested, values = np.full(shape, -1, np.int32), np.zeros(shape)
    suggested[rows["text_id"], rows["place"]] = rows["category_id"]
    values[rows["text_id"], rows["place"]] = rows["value"]

    def of_candidates(part: slice, candidates: np.ndarray) -> np.ndarray:
        same = candidates[:, :, None] == suggested[part, None, :]
        return (same * values[part, None, :]).sum(axis=2)

    return Outside(suggested, of_candidates)
