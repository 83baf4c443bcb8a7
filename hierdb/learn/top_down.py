"""Train a linear SVM for each class of each fork of the taxonomy."""

import numpy as np
import pyarrow as pa

from hierdb import progress
from hierdb.learn import svm
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

PLANES = pa.schema(
    {
        "fork_id": pa.int32(),
        "class_id": pa.int32(),
        "bias": pa.float32(),
        "features": pa.large_list(pa.int32()),
        "weights": pa.large_list(pa.float32()),
    }
)


def train(connection: Connection, values: Values) -> None:
    """Fill the tables of `schema/top_down`."""
    forks = scripts.run(connection, "top_down/examples").fetchnumpy()
    vectors = svm.matrix(connection, "work_svm_cells", "work_svm_documents")

    planes = []
    with progress.task("Training SVMs", total=len(forks["fork_id"])) as advance:
        for fork_id, rows, classes in zip(*forks.values(), strict=True):
            examples, features = svm.used_columns(vectors[rows])
            for class_id, weights, bias in svm.hyperplanes(examples, classes, values["cost"]):
                kept = np.abs(weights) > values["prune"]
                plane = fork_id, class_id, bias, features[kept], weights[kept].astype(np.float32)
                planes.append(dict(zip(PLANES.names, plane, strict=True)))
            advance(1)

    connection.register("work_svm_planes", pa.Table.from_pylist(planes, PLANES))
    scripts.run(connection, "top_down/weights")
    connection.unregister("work_svm_planes")
