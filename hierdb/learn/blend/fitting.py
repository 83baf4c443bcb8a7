"""Fit the default method: the network on held-out folds, then the weights on everything."""

import math

import numpy as np
import pyarrow as pa

from hierdb import progress
from hierdb.learn.blend import rivals
from hierdb.learn.blend.entities import held_out_entities, with_entities, without_entities
from hierdb.learn.blend.network import HeldOut, fit_network
from hierdb.learn.blend.tables import Tables
from hierdb.parameters import Values
from hierdb.score.memory import signals
from hierdb.score.memory.index import Index, chunks, in_parallel
from hierdb.score.memory.network import Network, confidences
from hierdb.score.memory.strings import Strings
from hierdb.store import scripts
from hierdb.store.connection import Connection

HELD_OUT_TEXTS, MOST_FOLDS = 14_000, 5
"""Folds are held out until the network has about that many texts to learn from."""
PASSES, MOST_TRAINING_TEXTS = 3, 1_000_000


def fit(connection: Connection, values: Values) -> None:
    documents = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.documents")
    share = min(1 / MOST_FOLDS, HELD_OUT_TEXTS / max(1, documents))
    folds = min(MOST_FOLDS, math.ceil(HELD_OUT_TEXTS / (share * max(1, documents)) - 0.5))
    with progress.task("Learning", total=folds + 3) as advance:
        scripts.run(connection, "blend/scope", everything=True)
        scripts.run(connection, "blend/forget", everything=True)
        connection.execute("TRUNCATE work_blend_learned")
        tables = Tables(connection, folds, share)
        advance(1)
        parts = []
        for fold in range(folds if documents > 1 else 0):
            parts += _held_out(tables, fold, values)
            advance(1)
        _store_network(connection, parts, values["candidates"])
        advance(1)
        tables.derive(values["shortlist"])
        connection.execute("DROP TABLE work_blend_examples")
        if documents:
            learned = rivals.learned(_trained_index(tables, None, values))
            connection.from_arrow(learned).insert_into("work_blend_learned")
        scripts.run(connection, "blend/store")
        advance(1)


def _documents(tables: Tables, condition: str, fold: int | None) -> tuple[Strings, np.ndarray]:
    rows = tables.connection.sql(
        f"""SELECT text, category_id FROM work_blend_documents
        SEMI JOIN work_blend_categories USING (category_id) WHERE {condition}
        ORDER BY lot, category_id LIMIT {MOST_TRAINING_TEXTS}""",
        params=[fold],
    ).to_arrow_table()
    return tables.texts(rows["text"]), np.array(rows["category_id"])


def _threads(tables: Tables) -> int:
    return scripts.scalar(tables.connection, "SELECT current_setting('threads')")


def _trained_index(tables: Tables, held_out: int | None, values: Values) -> Index:
    index = tables.index()
    texts, truths = _documents(tables, "fold IS DISTINCT FROM ?", held_out)
    passes = min(PASSES, MOST_TRAINING_TEXTS // max(1, len(truths)))
    rivals.train(index, texts, truths, passes, values["candidates"], _threads(tables))
    return index


def _held_out(tables: Tables, fold: int, values: Values) -> list[HeldOut]:
    """The signals of a fold's texts, from a model that never saw them."""
    tables.derive(values["shortlist"], fold)
    texts, truths = _documents(tables, "fold = ?", fold)
    if not len(truths):
        return []
    index = _trained_index(tables, fold, values)
    extra = [held_out_entities(tables.connection, texts.arrow(), truths, index.answerable)]

    def signalled(part: slice) -> HeldOut:
        candidates, found = index.signals(texts, part, values["candidates"], extra)
        any_found = candidates[:, 0] >= 0
        return HeldOut(candidates[any_found], found[any_found], truths[part][any_found])

    return list(in_parallel(signalled, chunks(texts.size), _threads(tables)))


def _store_network(connection: Connection, parts: list[HeldOut], count: int) -> None:
    width = len(signals.NAMES) + 1
    nothing = HeldOut(np.empty((0, 1), np.int32), np.empty((0, 1, width)), np.empty(0, np.int32))
    held_out = HeldOut(*map(np.concatenate, zip(*parts, strict=True))) if parts else nothing
    searched = without_entities(held_out, count)
    network = with_entities(fit_network(searched), held_out)
    units = {
        "semantic": [False] * len(network.bias),
        "unit": range(len(network.bias)),
        "bias": network.bias,
        "on_own": network.on_own.T.tolist(),
        "on_best": network.on_best.T.tolist(),
        "output": network.output,
    }
    connection.execute("TRUNCATE _hierdb.blend_network")
    connection.from_arrow(pa.table(units)).insert_into("_hierdb.blend_network")
    _store_reach(connection, searched, network)


def _store_reach(connection: Connection, held_out: HeldOut, network: Network) -> None:
    missed = (held_out.candidates != held_out.truths[:, None]).all(axis=1)
    candidates, values, truths = (each[missed] for each in held_out)
    sure = confidences(values, candidates, network)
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
