"""Deep classification with an SVM as the chooser. Each text gets its own, trained on the spot."""

import numpy as np
import pyarrow as pa

from hierdb.learn import svm
from hierdb.parameters import Values
from hierdb.score.candidates import FromCandidates
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot

MARGINS = pa.schema(
    {"text_id": pa.int64(), "fork_id": pa.int32(), "class_id": pa.int32(), "score": pa.float64()}
)


class DeepSvm(FromCandidates):
    def __init__(self, snapshot: Snapshot, values: Values) -> None:
        super().__init__(snapshot)
        self._values = values

    def candidates(self, cursor: Connection, under: str | None) -> pa.Table:
        values = self._values
        forks = scripts.run(cursor, "deep/svm_examples", under=under, **values).fetchnumpy()
        counts = svm.matrix(cursor, "work_cells", "work_rows")
        margins = [
            {"text_id": text_id, "fork_id": fork_id, "class_id": class_id, "score": margin}
            for text_id, fork_id, rows, classes in zip(*forks.values(), strict=True)
            for class_id, margin in svm.margins(
                counts[np.append(rows, text_id)], classes, values["features"], values["cost"]
            )
        ]
        cursor.register("work_margins", pa.Table.from_pylist(margins, MARGINS))
        return cursor.sql(scripts.source("deep/svm_scores")).to_arrow_table()
