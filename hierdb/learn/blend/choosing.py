"""Fit and store what makes the final choice: the network, and how far to trust an ancestor."""

import numpy as np
import pyarrow as pa

from hierdb.learn.blend.entities import with_entities, without_entities
from hierdb.learn.blend.network import HeldOut, fit_network
from hierdb.score.memory.network import Network, confidences
from hierdb.score.memory.signals import NAMES
from hierdb.store import scripts
from hierdb.store.connection import Connection


def store_networks(
    connection: Connection, parts: list[HeldOut], categories: int, candidates: int
) -> None:
    width = len(NAMES) + 1
    nothing = HeldOut(np.empty((0, 1), np.int32), np.empty((0, 1, width)), np.empty(0, np.int32))
    held_out = HeldOut(*map(np.concatenate, zip(*parts, strict=True))) if parts else nothing
    searched = without_entities(held_out, candidates)
    network = with_entities(fit_network(searched, categories), held_out)
    connection.execute("TRUNCATE _hierdb.blend_network")
    _store_network(connection, network, semantic=False)
    _store_reach(connection, searched, network)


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
    candidates, signals, truths = (each[missed] for each in held_out)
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
