"""Write derived weights to the model's tables, in order of feature."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

from hierdb.learn.blend.corpus import Corpus
from hierdb.learn.blend.deriving import Derived
from hierdb.parallel import chunks
from hierdb.score.memory.signals import BRANCH_COLUMNS
from hierdb.store import scripts
from hierdb.store.connection import Connection, release_memory

ROW_GROUP = 122_880
"""DuckDB writes whole ones straight to the file, each on a thread."""


def store(
    corpus: Corpus, derived: Derived, learned: np.ndarray, ids: np.ndarray | None = None
) -> None:
    """`learned` goes with `derived.masses`. `ids` are the features' ids, if not their places."""
    connection, formulas = corpus.connection, derived.formulas
    ids = corpus.features["feature_id"].to_numpy() if ids is None else ids
    values = {
        "feature_id": ids,
        "idf": formulas.idfs,
        "mass": formulas.totals,
        "cutoff": derived.cutoffs,
    }
    texts = {name: corpus.features[name] for name in ("kind", "feature", "common")}
    with _registered(connection, pa.table(values | texts).filter(formulas.idfs > 0)):
        scripts.run(connection, "blend/store_features")

    for part in chunks(len(learned), 4 * ROW_GROUP):
        masses = derived.masses.taken(part)
        weights = {
            "feature_id": ids[masses.features],
            "category_id": masses.categories,
            "shortlisted": derived.listed[part],
            "examples_share": masses.examples / masses.mass,
            "search": derived.search[part],
            "learned": learned[part],
        }
        with _registered(connection, pa.table(weights | formulas.signals(masses))):
            connection.execute("INSERT INTO _hierdb.blend_weights BY NAME FROM work_blend_rows")

    starts, nodes, _, columns = derived.branches
    keys = {"feature_id": np.repeat(ids, np.diff(starts).astype(np.intp)), "category_id": nodes}
    branches = pa.table(keys | dict(zip(BRANCH_COLUMNS, columns.T, strict=True)))
    stored = connection.sql("SELECT DISTINCT category_id FROM _hierdb.blend_branch_weights")
    if len(known := stored.fetchnumpy()["category_id"]):
        branches = branches.filter(~np.isin(nodes, known))  # an update read only part of those
    with _registered(connection, branches):
        connection.execute("INSERT INTO _hierdb.blend_branch_weights BY NAME FROM work_blend_rows")

    with _registered(connection, derived.categories):
        scripts.run(connection, "blend/store_categories")


@contextmanager
def _registered(connection: Connection, rows: pa.Table) -> Iterator[None]:
    connection.register(
        "work_blend_rows", pa.Table.from_batches(rows.to_batches(ROW_GROUP), rows.schema)
    )
    yield
    connection.unregister("work_blend_rows")
    release_memory(connection)
