"""Signals that come from outside the index: entities, and on a semantic model the embedding."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from hierdb.score.memory.alphabet import Cursors
from hierdb.score.memory.index import Outside
from hierdb.score.memory.strings import Strings
from hierdb.store import scripts

MOST_LINKS = 5
"""How many categories `strongest_links` gives a text at most."""

Source = Callable[[Strings, str | None, np.ndarray | None], Outside]
"""Takes the texts, and the branch to search as a path and as a mask over the categories."""


def sources(cursors: Cursors) -> list[Source | None]:
    """One for each outside signal of the model's fullest network; None where it is always 0."""
    with cursors() as cursor:
        enriched = scripts.scalar(
            cursor, "SELECT count(*) > 0 FROM _hierdb.parameters WHERE method = 'probase'"
        )
    return [partial(_entities, cursors) if enriched else None]


def _entities(cursors: Cursors, texts: Strings, under: str | None, _: np.ndarray | None) -> Outside:
    array = texts.arrow()
    with cursors() as cursor:
        cursor.register(
            "work_entity_texts", pa.table({"text_id": np.arange(len(array)), "text": array})
        )
        rows = scripts.run(cursor, "blend/entities", under=under).fetchnumpy()
        cursor.unregister("work_entity_texts")
    return listed(rows, len(array))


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
