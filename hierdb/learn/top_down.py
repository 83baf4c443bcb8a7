"""Train a linear SVM for each class of each fork of the taxonomy."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from hierdb import progress
from hierdb.learn import svm
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

WEIGHTS_AT_ONCE = 1_000_000
BIAS = -1
"""The feature that stands for the bias."""


def train(connection: Connection, values: Values) -> None:
    """Fill the tables of `schema/top_down`."""
    forks = scripts.run(connection, "top_down/examples").fetchnumpy()
    vectors = svm.matrix(connection, "work_svm_cells", "work_svm_documents")
    waiting, size = [], 0
    for plane in _planes(forks, vectors, values):
        waiting.append(plane)
        size += len(plane)
        if size >= WEIGHTS_AT_ONCE:
            _insert(connection, waiting)
            waiting, size = [], 0
    if waiting:
        _insert(connection, waiting)
    scripts.run(connection, "top_down/weights")


def _planes(forks: Mapping[str, Any], vectors: csr_array, values: Values) -> Iterator[pa.Table]:
    """For each class of each fork, its rows of work_svm_weights."""
    with progress.task("Training SVMs", total=sum(map(len, forks["rows"]))) as advance:
        for fork_id, rows, classes in zip(*forks.values(), strict=True):
            examples, features = svm.used_columns(vectors[rows])
            for class_id, weights, bias in svm.hyperplanes(examples, classes, values["cost"]):
                kept = np.flatnonzero(np.abs(weights) > values["prune"])
                columns = (
                    np.full(len(kept) + 1, fork_id, np.int32),
                    np.full(len(kept) + 1, class_id, np.int32),
                    np.append(features[kept], BIAS).astype(np.int32),
                    np.append(weights[kept], bias).astype(np.float32),
                )
                yield pa.table(list(columns), ["fork_id", "class_id", "feature", "weight"])
            advance(len(rows))


def _insert(connection: Connection, planes: list[pa.Table]) -> None:
    connection.from_arrow(pa.concat_tables(planes).combine_chunks()).insert_into("work_svm_weights")
