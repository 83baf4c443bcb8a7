"""A model's word vectors and their prototypes, as a source of evidence."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.index import Evidence
from hierdb.blend.index.prototypes import OF_WORDS, Prototypes
from hierdb.blend.index.vectors import DIMENSIONS, VectorTable, text_vectors
from hierdb.blend.text.features import Found
from hierdb.blend.text.words import Words
from hierdb.store.connection import Connection


class WordVectors(NamedTuple):
    meanings: VectorTable
    features: VectorTable
    prototypes: Prototypes

    def evidence(
        self, words: Words, found: Found, allowed: np.ndarray, *, everywhere: bool = False
    ) -> Evidence:
        texts = text_vectors(words, found, self.meanings, self.features)
        return self.prototypes.evidence(texts, allowed, everywhere=everywhere)


def load_word_vectors(connection: Connection, features: int, categories: int) -> WordVectors | None:
    if not len(connection.table(OF_WORDS.cells)):
        return None
    return WordVectors(
        VectorTable.of_words(connection),
        VectorTable.of_features(
            connection.table("_hierdb.blend_vectors").to_arrow_table(), features
        ),
        Prototypes.load(connection, OF_WORDS, categories, DIMENSIONS),
    )
