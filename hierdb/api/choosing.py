"""Which of a feed's texts would teach a model most.

A row is worth what it stands for: the rows like it that the model is unsure of, and that are not
like an example already. That counts as far as the model is unsure of the row itself. Doubt alone
picks odd rows, and does worse than chance.
"""

import numpy as np
import pyarrow as pa

from hierdb.api.model import Model
from hierdb.blend.executor import Executor
from hierdb.learn.coverage import best_cover
from hierdb.parallel import chunks
from hierdb.store import scripts

ROWS_SEARCHED = 50_000
"""Of a longer feed, a random part is enough to find what is common in it."""
POOL_TEXTS, EXAMPLES_COMPARED = 6_000, 4_000
"""Time and memory grow with their square. These take about two seconds."""
SHARPNESS = 2
"""The power of the likeness. 1 and 3 taught less, on training rows of the benchmark's sets."""


def fingerprints(model: Model, texts: pa.Array) -> np.ndarray:
    with model.snapshot().cursor() as cursor:
        rows = pa.table({"text_id": np.arange(len(texts)), "text": texts.fill_null("")})
        cursor.register("work_inbox", rows)
        return np.array(scripts.run(cursor, "suggest/fingerprints").fetchnumpy()["fingerprint"])


def worth_labelling(model: Model, texts: pa.Array, marks: np.ndarray, count: int) -> np.ndarray:
    """The places of up to `count` texts, the best first. They must come in a random order.

    `marks` are their fingerprints. No two are identical, and none has a label in the model.
    """
    with model.snapshot().cursor() as cursor:
        labelled = scripts.run(cursor, "suggest/labelled").fetchnumpy()["fingerprint"]
        query = scripts.source("suggest/examples")
        examples = cursor.sql(query, params={"rows": EXAMPLES_COMPARED}).to_arrow_table()["text"]
    pool, repeats = _pool(marks, labelled, max(POOL_TEXTS, 2 * count))
    if not (size := len(pool)):
        return pool
    compared = [texts.take(pool), *examples.cast(texts.type).chunks]
    likeness = executor_of(model).likeness(pa.concat_arrays(compared))
    among, covered = np.empty((size, size), np.float32), np.empty(size, np.float32)
    for part in chunks(size, 1000):
        cosines = likeness.between(part, slice(None)) ** SHARPNESS
        among[part], covered[part] = cosines[:, :size], cosines[:, size:].max(axis=1, initial=0)
    # A row stands for its own repeats, but not for itself: that would favour odd ones.
    np.fill_diagonal(among, 1 - 1 / repeats)
    doubts = 1 - likeness.confidences[:size]
    return pool[best_cover(among, (repeats * doubts).astype(np.float32), covered, doubts, count)]


def executor_of(model: Model) -> Executor:
    engine = model.engine()
    assert isinstance(engine, Executor), "the model is of today's format, and in memory"
    return engine


def _pool(marks: np.ndarray, labelled: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of the first distinct texts without a label, and their counts up to there."""
    places = np.flatnonzero(~np.isin(marks, labelled))
    firsts = np.sort(np.unique(marks[places], return_index=True)[1])
    places = places[: firsts[size] if size < len(firsts) else None]
    _, firsts, repeats = np.unique(marks[places], return_index=True, return_counts=True)
    return places[firsts], repeats
