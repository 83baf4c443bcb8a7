"""Fit and store what makes the final choice: the network, and how far to trust an ancestor."""

import numpy as np
import pyarrow as pa

from hierdb.learn.blend.entities import ENTITY, with_entities, without_entities
from hierdb.learn.blend.network import HeldOut, Taxonomy, fit_network
from hierdb.score.memory.network import Network, confidences
from hierdb.score.memory.outside import OUTSIDE
from hierdb.score.memory.signals import NAMES
from hierdb.store import scripts
from hierdb.store.connection import Connection


def store_plain_network(
    connection: Connection, parts: list[HeldOut], taxonomy: Taxonomy, candidates: int
) -> None:
    held_out = _joined(parts)
    searched = without_entities(held_out, candidates)
    network = with_entities(fit_network(searched, taxonomy), held_out)
    connection.execute("TRUNCATE _hierdb.blend_network")
    _store_network(connection, network, semantic=False)
    _store_reach(connection, searched, network)


def store_semantic_network(
    connection: Connection, parts: list[HeldOut], taxonomy: Taxonomy
) -> None:
    held_out = _joined(parts)
    blind = held_out._replace(signals=held_out.signals.copy())
    blind.signals[:, :, ENTITY] = 0
    network = with_entities(fit_network(blind, taxonomy, semantic=True), held_out)
    _store_network(connection, network, semantic=True)


def _joined(parts: list[HeldOut]) -> HeldOut:
    """Empties the list, so that the signals are not in memory twice."""
    if not parts:
        signals = np.empty((0, 1, len(NAMES) + len(OUTSIDE)))
        return HeldOut(
            np.empty((0, 1), np.int32), signals, np.empty(0, np.int32), np.empty(0, bool)
        )
    joined = HeldOut(*map(np.concatenate, zip(*parts, strict=True)))
    parts.clear()
    # Where most categories have one example, few texts can be held out. The seen must stay fewer.
    return joined.taken(joined.unseen | ((~joined.unseen).cumsum() <= joined.unseen.sum() // 8))


def _store_network(connection: Connection, network: Network, *, semantic: bool) -> None:
    units = {
        "semantic": [semantic] * len(network.bias),
        "unit": range(len(network.bias)),
        "bias": network.bias,
        "on_own": network.on_own.T.tolist(),
        "on_best": network.on_best.T.tolist(),
        "output": network.output,
    }
    connection.from_arrow(pa.table(units)).insert_into("_hierdb.blend_network")


def _store_reach(connection: Connection, held_out: HeldOut, network: Network) -> None:
    missed = (held_out.candidates != held_out.truths[:, None]).all(axis=1)
    candidates, signals, truths, _ = held_out.taken(missed)
    sure = confidences(signals.astype(float), candidates, network)
    texts, places = np.nonzero(candidates >= 0)
    rows = {
        "text_id": texts,
        "truth_id": truths[texts],
        "rank": 1 + (-sure).argsort(axis=1).argsort(axis=1)[texts, places],
        "category_id": candidates[texts, places],
        "confidence": sure[texts, places],
    }
    connection.register("work_blend_missed", pa.table(rows))
    scripts.run(connection, "blend/reach")
    connection.unregister("work_blend_missed")
