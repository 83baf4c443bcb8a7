"""Write derived weights to the model's tables, in order of feature."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

from hierdb.blend.stored_spec import COLUMNS
from hierdb.blend.train.corpus import Corpus
from hierdb.blend.train.deriving import Derived
from hierdb.parallel import chunks
from hierdb.store import scripts
from hierdb.store.connection import Connection, release_memory

ROW_GROUP = 122_880
"""DuckDB writes whole ones straight to the file, each on a thread."""


def store(
    corpus: Corpus, derived: Derived, learned: np.ndarray, ids: np.ndarray | None = None
) -> None:
    """`learned` goes with `derived.terms`. An update gives the features' stored `ids`."""
    connection, statistics, is_update = corpus.connection, derived.statistics, ids is not None
    ids = corpus.features["feature_id"].to_numpy() if ids is None else ids
    values = {
        "feature_id": ids,
        "idf": statistics.idfs,
        "tf": statistics.totals,
        "cutoff": derived.cutoffs,
    }
    texts = {name: corpus.features[name] for name in ("kind", "feature", "common")}
    with registered(connection, pa.table(values | texts).filter(statistics.idfs > 0)):
        scripts.run(connection, "blend/train/store_features")

    for part in chunks(len(learned), 4 * ROW_GROUP):
        terms = derived.terms.taken(part)
        weights = {
            "feature_id": ids[terms.features],
            "category_id": terms.categories,
            "shortlisted": derived.listed[part],
            "examples_share": terms.examples / terms.tf,
        } | statistics.weights(terms, derived.search[part] + learned[part])
        with registered(connection, pa.table(weights)):
            connection.execute("INSERT INTO _hierdb.blend_weights BY NAME FROM work_blend_rows")

    if not is_update:  # which has read only a part of each branch
        _, nodes, _, columns = derived.branches
        keys = {"feature_id": derived.branches.features(), "category_id": nodes}
        rows = keys | dict(zip(COLUMNS["blend_branch_weights"], columns.T, strict=True))
        with registered(connection, pa.table(rows)):
            connection.execute(
                "INSERT INTO _hierdb.blend_branch_weights BY NAME FROM work_blend_rows"
            )

    with registered(connection, derived.categories):
        scripts.run(connection, "blend/train/store_categories")
    with registered(connection, corpus.exact):
        scripts.run(connection, "blend/train/store_exact")


@contextmanager
def registered(connection: Connection, rows: pa.Table) -> Iterator[None]:
    connection.register(
        "work_blend_rows", pa.Table.from_batches(rows.to_batches(ROW_GROUP), rows.schema)
    )
    yield
    connection.unregister("work_blend_rows")
    release_memory(connection)


def as_lists(matrix: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
