"""For methods that score in Python: their candidates become answers by the same SQL as others'."""

from abc import abstractmethod

import numpy as np
import pyarrow as pa

from hierdb.score.engine import Engine, Request
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot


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
            query = scripts.source("interface/candidate_answers")
            answers = cursor.sql(query, params=vars(request)).to_arrow_table()
        return answers if self._snapshot.has_codes else answers.drop_columns("code")
