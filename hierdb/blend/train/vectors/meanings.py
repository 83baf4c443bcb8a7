"""Keep a model's pretrained meanings: of general words, of its own words, and of its names.

What the model holds stays when it learns again, so that needs the word model only for new words.
"""

import logging
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.blend.index.vectors import DIMENSIONS, matrix_of
from hierdb.blend.spec import DEFAULT_EMBEDDING, MEANING_TABLES
from hierdb.blend.train.storing import as_lists, registered
from hierdb.blend.train.vectors.general import general_table, packed
from hierdb.errors import HierDBError
from hierdb.score.embedding import Embedder, unit_rows
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings, write_settings

log = logging.getLogger(__name__)

OWN_WORDS = {"of_labels": 20_000, "of_examples": 2_000}
"""A thousand take a third of a second. Rare words that remain have their trained vectors."""


class Meanings:
    def __init__(
        self, connection: Connection, model: str, threads: int, *, everything: bool
    ) -> None:
        """`model` is the word model, or empty. With `everything`, what is out of use goes."""
        self._connection, self._model, self._threads = connection, model, threads
        self._everything = everything
        if read_settings(connection).get("word_model", "") != model:
            forget(connection)
        if model and everything and not self.exist:
            self._store_general()
        if self.exist:
            words = scripts.run(
                connection, "blend/train/own_words", **OWN_WORDS, everything=everything
            )
            self._store_own([word for (word,) in words.fetchall()])
            scripts.run(connection, "blend/train/store_stem_meanings")

    @property
    def exist(self) -> bool:
        return len(self._connection.table("_hierdb.blend_projection")) > 0

    def of_names(self, names: pa.Array) -> np.ndarray:
        """A row of length 1 for each name as a whole, or of zeros if it has none."""
        with registered(self._connection, pa.table({"name": names})):
            new = scripts.run(
                self._connection, "blend/train/new_names", everything=self._everything
            )
            missing = [name for (name,) in new.fetchall()]
        if (vectors := self._embedded(missing)) is not None:
            rows = pa.table({"name": missing, "vector": as_lists(packed(vectors)[1])})
            self._connection.from_arrow(rows).insert_into("_hierdb.blend_name_meanings")
        stored = self._connection.table("_hierdb.blend_name_meanings").to_arrow_table()
        places = pc.index_in(names, stored["name"].combine_chunks()).fill_null(-1)
        known = np.pad(matrix_of(stored["vector"], DIMENSIONS), ((0, 1), (0, 0)))
        return unit_rows(known[np.array(places)].astype(np.float32))

    def _store_general(self) -> None:
        language = read_settings(self._connection)["language"]
        try:
            table = general_table(self._model, language, self._threads)
        except HierDBError as error:
            if self._model != DEFAULT_EMBEDDING:  # which the user asked for
                raise
            log.warning(
                "%s The build goes on without general word vectors, so the model knows only its "
                "own words. `hierdb refit` tries again.",
                _cause(error),
            )
            return
        rows = {"word": table.words.tolist(), "rank": np.arange(len(table.words))}
        rows |= {"weight": table.weights, "vector": as_lists(table.vectors)}
        with registered(self._connection, pa.table(rows)):
            scripts.run(self._connection, "blend/train/store_general")
        columns = [np.arange(len(table.mean)), table.mean, as_lists(table.whitening)]
        projection = pa.table(columns, ["dimension", "mean", "weights"])
        self._connection.from_arrow(projection).insert_into("_hierdb.blend_projection")
        write_settings(self._connection, word_model=self._model, word_model_pin=str(table.pin))

    def _store_own(self, words: list[str]) -> None:
        if (embedded := self._embedded(words)) is not None:
            weights, vectors = packed(embedded)
            columns = [words, [False] * len(words), weights, as_lists(vectors)]
            rows = pa.table(columns, ["word", "is_general", "weight", "vector"])
            self._connection.from_arrow(rows).insert_into("_hierdb.blend_meanings")

    def _embedded(self, texts: list[str]) -> np.ndarray | None:
        if not texts or not self.exist or not self._embedder:
            return None
        rows = (
            self._connection.table("_hierdb.blend_projection").order("dimension").to_arrow_table()
        )
        centred = self._embedder.with_progress(texts, "Embedding words") - rows["mean"].to_numpy()
        return unit_rows(centred @ matrix_of(rows["weights"], DIMENSIONS))

    @cached_property
    def _embedder(self) -> Embedder | None:
        try:
            pin = read_settings(self._connection)["word_model_pin"]
            return Embedder(self._model, self._threads, pin)
        except HierDBError as error:
            log.warning("%s The word vectors stay, but new rare words lack them.", _cause(error))
            return None


def forget(connection: Connection) -> None:
    for table in MEANING_TABLES:
        connection.execute(f"TRUNCATE _hierdb.{table}")
    write_settings(connection, word_model="", word_model_pin="")


def _cause(error: HierDBError) -> str:
    return str(error).partition("\n")[0]
