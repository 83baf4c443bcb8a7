"""Texts to their two vectors, as `_hierdb.text_vectors` has them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.blend.spec import CONSTANTS
from hierdb.blend.text.features import KIND_BITS, KIND_MASK, MOST_FEATURES, Found
from hierdb.blend.text.strings import Strings, hash_table, keys_of, look_up, look_up_all
from hierdb.blend.text.words import Words
from hierdb.jit import CACHE_LINE, inlined, kernel, prefetch
from hierdb.store.connection import Connection
from hierdb.store.soundness import Fault

DIMENSIONS, UNIT, LENGTH = (CONSTANTS[n] for n in ("dimensions", "vector_unit", "prototype_length"))
WORDS_SUMMED, MEANINGS_SUMMED = tuple(CONSTANTS["words_summed"]), CONSTANTS["meanings_summed"]
_PADDING = (CONSTANTS["vector_padding"] * UNIT) ** 2
_AS_STEM = np.uint64(1)  # added to a key, so that one table holds words and stems


class VectorTable(NamedTuple):
    """Weighted vectors. Row 0 is all zeros, and stands for none."""

    rows: np.ndarray
    """For meanings, a hash table from words and stems to rows. For features, the row of each id."""
    weights: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of_words(cls, connection: Connection) -> VectorTable:
        table, stems = (
            connection.table(f"_hierdb.blend_{name}").to_arrow_table()
            for name in ("meanings", "stem_meanings")
        )
        words, terms, lenders = (
            keys_of(Strings.of(column)) for column in (table["word"], stems["term"], stems["word"])
        )
        numbers = np.arange(1, len(table) + 1, dtype=np.uint64)
        lent = look_up_all(hash_table(words, numbers), lenders)
        rows = hash_table(np.append(words, terms + _AS_STEM), np.append(numbers, lent))
        return cls._with(rows, table)

    @classmethod
    def of_features(cls, table: pa.Table, features: int) -> VectorTable:
        rows = np.zeros(features, np.int32)
        rows[table["feature_id"].to_numpy()] = np.arange(1, len(table) + 1)
        return cls._with(rows, table)

    @classmethod
    def _with(cls, rows: np.ndarray, table: pa.Table) -> VectorTable:
        vectors = np.pad(matrix_of(table["vector"], DIMENSIONS), ((1, 0), (0, 0)))
        return cls(rows, np.append(0, table["weight"].to_numpy()).astype(np.int32), vectors)

    def floats(self, rows: np.ndarray) -> np.ndarray:
        return self.vectors[rows] * (self.weights[rows, None] / UNIT).astype(np.float32)


def matrix_of(lists: pa.ChunkedArray, width: int) -> np.ndarray:
    numbers = lists.combine_chunks().flatten()
    if len(numbers) != len(lists) * width or numbers.null_count:
        raise Fault("its vectors have the wrong length")
    return np.array(numbers).reshape(-1, width)


@kernel
def meaning_rows(words: Words, table: np.ndarray) -> np.ndarray:
    """The row of each word's own meaning, or of its stem's; 0 for none, and past those summed."""
    starts, _, _, keys, stems = words
    rows = np.zeros(len(keys), np.uint64)
    for text in range(len(starts) - 1):
        summed = range(starts[text], min(starts[text + 1], starts[text] + MEANINGS_SUMMED))
        for i in summed:
            rows[i] = look_up(table, keys[i])
        for i in summed:
            if rows[i] == 0:
                rows[i] = look_up(table, stems[i] + _AS_STEM)
    return rows


@kernel
def text_vectors(
    words: Words, found: Found, meanings: VectorTable, features: VectorTable
) -> np.ndarray:
    """An array of texts by (the whole sum, that of the meanings alone) by dimensions."""
    starts, ids, marks, _ = found
    word_starts, meant, by_feature = words.starts, meaning_rows(words, meanings.rows), features.rows
    vectors = np.empty((len(starts) - 1, 2, DIMENSIONS), np.int16)
    total, rows = np.empty(DIMENSIONS, np.int32), np.empty(MOST_FEATURES, np.uint64)
    for text in range(len(vectors)):
        total[:] = 0
        count = 0
        for i in range(word_starts[text], word_starts[text + 1]):
            rows[count] = meant[i]
            count += meant[i] != 0
        _add_rows(total, meanings, rows, count)
        _scale(total, vectors, text, 1)
        count = 0
        for i in range(starts[text], starts[text + 1]):
            rows[count] = ids[i]
            count += marks[i] >> KIND_BITS < WORDS_SUMMED[marks[i] & KIND_MASK]
        for i in range(count):
            rows[i] = by_feature[rows[i]]
        _add_rows(total, features, rows, count)
        _scale(total, vectors, text, 0)
    return vectors


def are_summed(marks: np.ndarray) -> np.ndarray:
    """Which of the features with these marks come early enough to count in a text's vector."""
    return marks >> KIND_BITS < np.array(WORDS_SUMMED, np.uint16)[marks & KIND_MASK]


def vector_terms(
    words: Words, found: Found, meanings: VectorTable, features: VectorTable
) -> tuple[np.ndarray, np.ndarray]:
    """What one text's vectors are made of, as in `_hierdb.vector_terms`, scaled as they are.

    Returns the terms' marks, as in `Found`, and an array of both vectors by terms by dimensions.
    """
    meant = meaning_rows(words, meanings.rows)
    (places,) = meant.nonzero()
    summed = are_summed(found.marks)
    whole = np.vstack(
        [meanings.floats(meant[places]), features.floats(features.rows[found.ids[summed]])]
    )
    terms = np.stack([whole, whole], dtype=float)
    terms[1, len(places) :] = 0
    terms *= (
        LENGTH
        / np.sqrt(np.square(terms.sum(axis=1)).sum(axis=1) + _PADDING / UNIT**2)[:, None, None]
    )
    return np.append(places << KIND_BITS, found.marks[summed]), terms


@inlined
def _add_rows(total: np.ndarray, table: VectorTable, rows: np.ndarray, count: int) -> None:
    _, weights, vectors = table
    for i in range(count):
        prefetch(weights, rows[i])
        for at in range(0, DIMENSIONS, CACHE_LINE):
            prefetch(vectors, rows[i] * np.uint64(DIMENSIONS) + np.uint64(at))
    for i in range(count):
        row = rows[i]
        weight = weights[row]
        for at in range(DIMENSIONS):
            total[at] += weight * vectors[row, at]


@inlined
def _scale(total: np.ndarray, vectors: np.ndarray, text: int, which: int) -> None:
    squares = 0
    for i in range(DIMENSIONS):
        squares += np.int64(total[i]) * total[i]
    scale = LENGTH / np.sqrt(squares + _PADDING)
    for i in range(DIMENSIONS):
        vectors[text, which, i] = np.int32(np.floor(total[i] * scale + 0.5))
