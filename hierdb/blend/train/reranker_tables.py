"""Fit and store what turns signals into answers: the reranker, and how far to trust an ancestor."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.blend.index.reranker import Reranker
from hierdb.blend.spec import COLUMN
from hierdb.blend.train.entities import with_entities
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.reranker import FEWEST_TEXTS, Taxonomy, fit_reranker
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import write_settings

DOUBTED_SHARE, LEAST_FOUND = 0.1, 0.5
"""Chosen on the training texts of one benchmark set, given to the model of another."""
CONFIDENCE_FROM_NAMES = 0.33
"""About the mean of the benchmark sets' models of names alone."""
REREAD_SHARE, SURE_SCORE, LEAST_SCORE_FROM_NAMES = 0.2, 4.5, 0.0
"""An opening is doubted if it scores as low as that share of the held-out examples, and below the
sure score. With a tenth, or with 3, front matter often passed on training rows of odp_pages and
20news. Without examples, it is doubted if "none of them" is likelier."""


class Fitted(NamedTuple):
    reranker: Reranker
    sees_embedding: bool
    seen: HeldOut
    """The texts as it sees them."""
    searched: HeldOut
    """The same, without entities."""


def fit_rerankers(held_out: HeldOut, taxonomy: Taxonomy, *, semantic: bool) -> list[Fitted]:
    """The one that SQL applies, and on a semantic model one more that sees the embedding."""
    fitted = []
    for sees_embedding in (False, True) if semantic else (False,):
        seen = held_out.without("embedding") if semantic and not sees_embedding else held_out
        searched = seen.without("entities")
        reranker = with_entities(fit_reranker(searched, taxonomy, semantic=sees_embedding), seen)
        fitted.append(Fitted(reranker, sees_embedding, seen, searched))
    return fitted


def store_rerankers(connection: Connection, fitted: list[Fitted]) -> None:
    connection.execute("TRUNCATE _hierdb.blend_reranker; TRUNCATE _hierdb.blend_doubts")
    for reranker, sees_embedding, seen, searched in fitted:
        _store_reranker(connection, reranker, semantic=sees_embedding)
        connection.table("_hierdb.blend_doubts").insert([sees_embedding, _doubted(seen, reranker)])
        if not sees_embedding:
            _store_reach(connection, searched, reranker)
        write_settings(connection, mean_confidence=_mean_confidence(seen, reranker))


def _store_reranker(connection: Connection, reranker: Reranker, *, semantic: bool) -> None:
    units = {
        "semantic": [semantic] * len(reranker.bias),
        "unit": range(len(reranker.bias)),
        "bias": reranker.bias,
        "on_own": _by_name(reranker.on_own),
        "on_best": _by_name(reranker.on_best),
        "output": reranker.output,
    }
    connection.from_arrow(pa.table(units)).insert_into("_hierdb.blend_reranker")


def _by_name(weights: np.ndarray) -> pa.Array:
    units = [dict(zip(COLUMN, unit, strict=True)) for unit in weights.T.tolist()]
    return pa.array(units, pa.map_(pa.string(), pa.float64()))


def _store_reach(connection: Connection, held_out: HeldOut, reranker: Reranker) -> None:
    """A multi-label model never backs off, so none of its texts count."""
    missed = held_out.taken(~held_out.right.any(axis=1) & (not held_out.multi_label))
    candidates, truths, sure = missed.candidates, missed.truths, missed.confidences(reranker)
    texts, places = np.nonzero(candidates >= 0)
    rows = {
        "text_id": texts,
        "truth_id": truths[texts],
        "rank": 1 + (-sure).argsort(axis=1).argsort(axis=1)[texts, places],
        "category_id": candidates[texts, places],
        "confidence": sure[texts, places],
    }
    connection.register("work_blend_missed", pa.table(rows))
    scripts.run(connection, "blend/train/reach", least_found=_least_found(held_out, reranker))
    connection.unregister("work_blend_missed")


def _least_found(held_out: HeldOut, reranker: Reranker) -> float:
    """A text whose candidates are less likely than this may belong nowhere in the taxonomy."""
    if len(held_out.truths) < FEWEST_TEXTS:
        return LEAST_FOUND
    found = held_out.confidences(reranker).sum(axis=1).clip(max=1)
    return max(LEAST_FOUND, float(np.quantile(found, DOUBTED_SHARE).round(3)))


def _mean_confidence(held_out: HeldOut, reranker: Reranker) -> float:
    """Of the best answer, for texts like the examples. A feed far below it is unlike them."""
    if len(held_out.truths) < FEWEST_TEXTS:
        return CONFIDENCE_FROM_NAMES
    return round(float(held_out.confidences(reranker).max(axis=1).mean()), 3)


def _doubted(held_out: HeldOut, reranker: Reranker) -> float:
    if len(held_out.truths) < FEWEST_TEXTS:
        return LEAST_SCORE_FROM_NAMES
    best = held_out.scores(reranker).max(axis=1)
    return min(SURE_SCORE, float(np.quantile(best, REREAD_SHARE).round(3)))
