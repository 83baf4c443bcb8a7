"""Learn how far the default method can trust entities.

The reranker is fitted without them, so that a text with no new entity gets the answer that it had
before the model was enriched. Two weights are then added to its linear term:

    score(c) += on_own * entity(c) + on_best * the text's best entity signal
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from hierdb.blend.index.external import entity_signal
from hierdb.blend.index.index import External
from hierdb.blend.index.reranker import Reranker, confidences
from hierdb.blend.spec import COLUMN
from hierdb.blend.train.reranker import FEWEST_TEXTS, HeldOut
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_parameters

ENTITY, SEARCH = COLUMN["entity"], COLUMN["search"]
PRIOR, PRIOR_SPREAD = np.array([10.0, 0.0]), 5.0
"""Until held-out texts say otherwise, a new entity outweighs the known words inside its name."""
UNTRAINED = np.array([2.0, 0.0])
"""The same for a reranker that had too few texts to learn from, whose scores lie close together."""
LINKING = {"weighting": str, "alpha": float, "links": int, "temperature": float}


def held_out_entities(
    connection: Connection,
    texts: Callable[[], pa.Array],
    truths: np.ndarray,
    answerable: np.ndarray,
) -> dict[str, External]:
    """The signal of a fold's documents, or none if the model has no concept graph.

    The stored links were derived from those very documents, and would give their categories away.
    Their entities are therefore linked again, to categories that lack them.
    """
    stored = read_parameters(connection).get("probase")
    if stored is None:
        return {}
    from hierdb.learn import linking

    rows = {"text_id": np.arange(len(truths)), "category_id": truths, "text": texts()}
    connection.register("work_held_out", pa.table(rows))
    connection.register("work_answerable", pa.table({"category_id": np.flatnonzero(answerable)}))
    linking.link_held_out(connection, {name: kind(stored[name]) for name, kind in LINKING.items()})
    return entity_signal(scripts.run(connection, "concepts/held_out_signal"), len(truths))


def without_entities(held_out: HeldOut, count: int) -> HeldOut:
    """What the search for `count` candidates would have given alone."""
    if held_out.candidates.shape[1] <= count:
        return held_out
    candidates, signals = held_out.candidates[:, :count].copy(), held_out.signals[:, :count].copy()
    added = (signals[:, :, ENTITY] > 0) & (signals[:, :, SEARCH] == 0)
    candidates[added], signals[added], signals[:, :, ENTITY] = -1, 0, 0
    return held_out._replace(candidates=candidates, signals=signals).taken(candidates[:, 0] >= 0)


def with_entities(reranker: Reranker, held_out: HeldOut) -> Reranker:
    """The reranker, which never saw the signal, with the two weights that suit `held_out` best."""
    if len(held_out.truths) < FEWEST_TEXTS:
        return _weighted(reranker, UNTRAINED)
    named = np.flatnonzero(held_out.signals[:, :, ENTITY].any(axis=1))
    if not len(named):
        return _weighted(reranker, PRIOR)
    from scipy.optimize import minimize

    candidates, signals, truths, _ = held_out.taken(named)
    right = candidates == truths[:, None]
    own = signals[:, :, ENTITY]
    inputs = np.stack([own, np.broadcast_to(own.max(axis=1, keepdims=True), own.shape)], axis=2)
    shares = confidences(signals.astype(float), candidates, _weighted(reranker, np.zeros(2)))
    odds = shares / np.maximum(1 - shares.sum(axis=1, keepdims=True), 1e-12)

    def loss(weights: np.ndarray) -> float:
        """Of the softmax over each text's candidates and "none of them", up to a constant."""
        lifts = inputs @ weights
        surprise = np.log1p((odds * np.exp(lifts)).sum(axis=1)).sum() - lifts[right].sum()
        return surprise + np.square((weights - PRIOR) / PRIOR_SPREAD).sum() / 2

    return _weighted(reranker, minimize(loss, PRIOR).x.round(3))


def _weighted(reranker: Reranker, weights: np.ndarray) -> Reranker:
    on_own, on_best = reranker.on_own.copy(), reranker.on_best.copy()
    for matrix, weight in zip((on_own, on_best), weights, strict=True):
        matrix[ENTITY] = 0
        matrix[ENTITY, -2:] = weight, -weight  # the two units that pass the linear term on
    return reranker._replace(on_own=on_own, on_best=on_best)
