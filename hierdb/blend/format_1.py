"""A semantic model of format 1 answers by its own SQL, which is handed the texts' embeddings."""

from typing import Any

import pyarrow as pa

from hierdb.blend.index.embeddings import embedded
from hierdb.parallel import chunks
from hierdb.score.candidates import FromCandidates
from hierdb.score.embedding import Embedder
from hierdb.score.engine import Request
from hierdb.score.stored_sql import StoredSql
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot

SUGGESTIONS = 8


class SemanticFormat1(FromCandidates):
    def __init__(self, snapshot: Snapshot, candidates: int, embedding: str) -> None:
        super().__init__(snapshot)
        self._candidates = candidates
        with snapshot.cursor() as cursor:
            threads = scripts.scalar(cursor, "SELECT current_setting('threads')")
        self._embedder = Embedder(embedding, threads)

    def answer(self, texts: pa.Array, request: Request) -> pa.Table:
        """In chunks, as the query's memory grows with texts times candidates."""
        tables = []
        for part in chunks(len(texts), 1000) or [slice(0, 0)]:
            rows = super().answer(texts[part], request)
            tables.append(rows.set_column(0, "id", [rows["id"].to_numpy() + part.start]))
        return pa.concat_tables(tables)

    def candidates(self, cursor: Connection, under: str | None) -> pa.Table:
        inbox = cursor.table("work_inbox").to_arrow_table()
        vectors = embedded(self._embedder, inbox["text"].fill_null("").to_pylist())
        lists = pa.array(list(vectors), pa.list_(pa.float32()))
        cursor.register("work_vectors", inbox.select(["text_id"]).append_column("vector", lists))
        given = {"under": under, "candidates": self._candidates, "suggestions": SUGGESTIONS}
        return pa.table(scripts.run(cursor, "blend/format_1_semantic", **given).fetchnumpy())

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        with self._snapshot.cursor() as cursor:
            cursor.register("work_inbox", pa.table({"text_id": [0], "text": [text]}))
            self.candidates(cursor, request.under)
            given = scripts.scalar(cursor, "SELECT getvariable('hierdb_meanings')")
        arguments, variables = {"candidates": self._candidates}, {"hierdb_meanings": given or None}
        return StoredSql(self._snapshot, "blend", arguments, variables).explain(text, request)
