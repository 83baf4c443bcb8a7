"""Learn how far the default method can trust entities.

The reranker is fitted without them, so that a text with no new entity gets the answer that it had
before the model was enriched. Two weights are then added to its linear term:

    score(c) += on_own * entity(c) + on_best * the text's best entity signal
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize

from hierdb.blend.index.entities import entity_source
from hierdb.blend.index.external import Source
from hierdb.blend.index.reranker import Reranker
from hierdb.blend.spec import COLUMN
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.prior import fitted
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_parameters

ENTITY = COLUMN["entity"]
PRIOR_SPREAD = 4.0
"""About how far the two weights lie from the prior's on single data sets."""
LINKING = {"weighting": str, "alpha": float, "links": int, "temperature": float}


def held_out_entities(
    connection: Connection,
    texts: Callable[[], pa.Array],
    truths: np.ndarray,
    answerable: np.ndarray,
) -> list[Source]:
    """The signal of a fold's documents, or none if the model has no concept graph.

    The stored links were derived from those very documents, and would give their categories away.
    Their entities are therefore linked again, to categories that lack them.
    """
    stored = read_parameters(connection).get("probase")
    if stored is None:
        return []
    from hierdb.learn import linking

    rows = {"text_id": np.arange(len(truths)), "category_id": truths, "text": texts()}
    connection.register("work_held_out", pa.table(rows))
    connection.register("work_answerable", pa.table({"category_id": np.flatnonzero(answerable)}))
    linking.link_held_out(connection, {name: kind(stored[name]) for name, kind in LINKING.items()})
    shape = len(truths), scripts.scalar(connection, "SELECT _hierdb.links_of_a_text()")
    linked = scripts.run(connection, "concepts/held_out_signal").fetchnumpy()
    suggested, values = np.full(shape, -1, np.int32), np.zeros(shape)
    places = linked["text_id"], linked["place"]
    suggested[places], values[places] = linked["category_id"], linked["value"]
    return [entity_source(suggested, values)]


def with_entities(reranker: Reranker, held_out: HeldOut) -> Reranker:
    """The reranker, which never saw the signal, with the two weights that suit `held_out` best."""
    prior = np.array([fitted()["entity"][name] for name in ("own", "best")], float)
    return _weighted(reranker, entity_weights([(reranker, held_out)], prior, PRIOR_SPREAD))


def entity_weights(
    models: list[tuple[Reranker, HeldOut]], prior: np.ndarray, spread: float
) -> np.ndarray:
    """The likeliest two weights for some models together, given a normal prior."""
    named = []
    for reranker, held_out in models:
        texts = held_out.taken(held_out.signals[:, :, ENTITY].any(axis=1))
        own = texts.signals[:, :, ENTITY]
        inputs = np.stack([own, np.broadcast_to(own.max(axis=1, keepdims=True), own.shape)], axis=2)
        base = texts.scores(_weighted(reranker, np.zeros(2))) + texts.offsets
        named.append((base, inputs, texts))

    def loss(weights: np.ndarray) -> float:
        pull = np.square((weights - prior) / spread).sum() / 2
        return pull + sum(texts.surprise(base + inputs @ weights) for base, inputs, texts in named)

    return minimize(loss, prior).x.round(3)


def _weighted(reranker: Reranker, weights: np.ndarray) -> Reranker:
    on_own, on_best = reranker.on_own.copy(), reranker.on_best.copy()
    for matrix, weight in zip((on_own, on_best), weights, strict=True):
        matrix[ENTITY] = 0
        matrix[ENTITY, -2:] = weight, -weight  # the two units that pass the linear term on
    return reranker._replace(on_own=on_own, on_best=on_best)
