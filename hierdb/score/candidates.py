"""For methods that score in Python: their candidates become answers by the same SQL as others'."""

from abc import abstractmethod

import numpy as np
import pyarrow as pa

from hierdb.score.engine import STATUS_COLUMNS, Engine, Request
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot
from hierdb.store.settings import is_older_format


class FromCandidates(Engine):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @abstractmethod
    def candidates(self, cursor: Connection, under: str | None) -> pa.Table:
        """(text_id, category_id, confidence) for work_inbox(text_id, text), numbered from 0."""

    def answer(self, texts: pa.Array, request: Request) -> pa.Table:
        with self._snapshot.cursor() as cursor:
            inbox = pa.table({"text_id": np.arange(len(texts)), "text": texts})
            cursor.register("work_inbox", inbox)
            cursor.register("work_candidates", self.candidates(cursor, request.under))
            is_older = is_older_format(self._snapshot.settings)
            query = scripts.source("interface/candidate_answers" + "_in_format_1" * is_older)
            values = {name: getattr(request, name) for name in ("k", "min_confidence", "under")}
            answers = cursor.sql(query, params=values).to_arrow_table()
        if not is_older and not request.has_status:
            answers = answers.drop_columns(list(STATUS_COLUMNS))
        return answers if self._snapshot.has_codes else answers.drop_columns("code")
