"""Scoring by the public macros in the model file, just as an analyst would call them."""

from typing import TYPE_CHECKING, Any

from hierdb.parameters import Values
from hierdb.score.engine import Engine, Prediction, Request
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot
from hierdb.store.scripts import records
from hierdb.store.soundness import blaming_damage

if TYPE_CHECKING:
    import pyarrow as pa


class StoredSql(Engine):
    def __init__(
        self, snapshot: Snapshot, method: str, arguments: Values, variables: Values | None = None
    ) -> None:
        self._snapshot = snapshot
        self._method = method
        self._arguments = arguments
        self._variables = variables or {}

    def answer(self, texts: pa.Array, request: Request) -> pa.Table:
        import numpy as np
        import pyarrow as pa

        with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
            cursor.register("work_inbox", pa.table({"id": np.arange(len(texts)), "text": texts}))
            call = self._call(cursor, "classify_table", "work_inbox", **vars(request))
            return cursor.sql(call).to_arrow_table()

    def answer_one(self, text: str, request: Request) -> list[Prediction]:
        with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
            call = self._call(cursor, "classify", text, **vars(request))
            return [Prediction.of(row) for row in records(cursor.execute(call))]

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
            call = self._call(cursor, "explain", text, k=request.k, under=request.under)
            return records(cursor.execute(call))

    def _call(self, cursor: Connection, interface: str, first: str, **named: object) -> str:
        # A query with bound parameters is planned twice, and planning is most of one text's cost.
        # Variables are constants by the time it is planned.
        given = {name: value for name, value in named.items() if value is not None}
        named = {**given, **self._arguments}
        for name, value in {"first": first, **named, **self._variables}.items():
            cursor.execute(f'SET VARIABLE "{name}" = ?', [value])
        arguments = "".join(f""", "{name}" := getvariable('{name}')""" for name in named)
        macro = f'main."{interface}_{self._method}"'
        return f"FROM {macro}(getvariable('first'){arguments})"
