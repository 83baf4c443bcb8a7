"""Word vectors: pretrained meanings, and on top of them a trained vector for each feature."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from hierdb.blend.index.prototypes import OF_WORDS, Prototypes
from hierdb.blend.index.vectors import DIMENSIONS, VectorTable, are_summed, meaning_rows
from hierdb.blend.index.word_vectors import WordVectors
from hierdb.blend.spec import PAIR
from hierdb.blend.train.corpus import Corpus, Span
from hierdb.blend.train.storing import as_lists
from hierdb.blend.train.vectors import prototypes
from hierdb.blend.train.vectors.descent import FEATURE_SQUARE, Trained
from hierdb.blend.train.vectors.general import packed
from hierdb.blend.train.vectors.lessons import Lessons
from hierdb.blend.train.vectors.meanings import Meanings
from hierdb.blend.train.vectors.prototypes import Features, Learned
from hierdb.parallel import chunks
from hierdb.store import scripts

# All chosen on held-out parts of the benchmark sets' training splits.
FACTORS = np.array([0.5, 0.7, 0.25], np.float32)
"""What a stem, a pair and a 4-gram count beside a rare word's meaning."""
RANDOM_START, RANDOM_START_BESIDE_MEANINGS = 1.0, 0.15
MOST_FEATURES, MOST_EXAMPLES, MOST_ROWS = 200_000, 250_000, 16_000_000
"""These bound the memory of training, and the model's size."""
LEAST_FEATURES, FEATURES_PER_TEXT = 20_000, 2
"""So many get vectors, which bounds the training of long texts. Short ones lose nothing by it."""
MOST_NAME_CHARACTERS = 600_000
"""Up to here, and with fewer examples than categories, names are also embedded whole. From names
alone that gains half a point."""


class Fitted(NamedTuple):
    features: pa.Table
    """The rows of blend_vectors, by the corpus's ids."""
    learned: Learned
    known: np.ndarray
    """For each meaning, whether the model would have it without the held-out texts."""


class WordTraining:
    def __init__(self, corpus: Corpus, meanings: Meanings) -> None:
        self._corpus, self.has_meanings = corpus, meanings.exist
        per_text = min(400, 1 + corpus.occurrences // max(1, len(corpus.splits)))
        self.lessons = Lessons(corpus, min(MOST_EXAMPLES, MOST_ROWS // per_text))
        self._meanings = VectorTable.of_words(corpus.connection)
        kinds = corpus.connection.table("_hierdb.blend_meanings").select("is_general").fetchnumpy()
        self._is_general = np.append(False, kinds["is_general"])
        meant = meaning_rows(self.lessons.words, self._meanings.rows).astype(np.int32)
        self._meant = _held(meant > 0, meant, self.lessons.words.starts, len(self._is_general))
        rows = np.unique(self._meant.indices)
        self._fixed = self._meant[:, rows] @ self._meanings.floats(rows)
        self._add_whole_names(meanings)
        self._ids, self._held = self._features_held()
        self._factors = FACTORS[corpus.kinds[self._ids]]
        self._is_pair = corpus.kinds[self._ids] == PAIR

    def fitted(self, fold: Span) -> Fitted:
        counted = self.lessons.outside(fold)
        holders = counted.astype(np.float32) @ self._held
        in_label = (self.lessons.splits < 0).astype(np.float32) @ self._held > 0
        # As in `vocabulary`, but for the texts that this fold leaves.
        factors = self._factors * ((holders > self._is_pair) | in_label)
        rarity = np.log((counted.sum() + 1) / holders.clip(1)) / np.log(counted.sum() + 1)
        length = RANDOM_START_BESIDE_MEANINGS if self.has_meanings else RANDOM_START
        start = np.random.default_rng(0).random((len(factors), DIMENSIONS), np.float32)
        start -= 0.5
        start *= (length * rarity * (12 / DIMENSIONS) ** 0.5)[:, None]
        trained = Trained(start, np.full(len(start), FEATURE_SQUARE, np.float32))
        features = Features(self._held, factors, trained, self._is_pair)
        learned = prototypes.learn(self.lessons, counted, self._fixed, features)
        known = self._is_general | (counted.astype(np.float32) @ self._meant > 0)
        return Fitted(_as_rows(self._ids, features.vectors()), learned, known)

    def in_memory(self, fitted: Fitted) -> WordVectors:
        return WordVectors(
            self._meanings._replace(weights=self._meanings.weights * fitted.known),
            VectorTable.of_features(fitted.features, len(self._corpus.kinds)),
            Prototypes(OF_WORDS, *fitted.learned, len(self.lessons.lineages), DIMENSIONS),
        )

    def store(self, fitted: Fitted) -> None:
        self._corpus.connection.from_arrow(fitted.features).insert_into("_hierdb.blend_vectors")
        fitted.learned.store(self._corpus.connection, OF_WORDS)

    def go_on(self, earlier: Learned, stored_ids: np.ndarray, is_new: np.ndarray) -> None:
        """Follow an update. Old features stay, since other categories' prototypes hold them."""
        ids, is_new = stored_ids[self._ids], is_new[self._ids]
        stored = self._corpus.connection.table("_hierdb.blend_vectors").to_arrow_table()
        size = max(ids.max(initial=0), stored["feature_id"].to_numpy().max(initial=0)) + 1
        table = VectorTable.of_features(stored, size)
        start = table.floats(table.rows[ids]) / self._factors[:, None]
        squares = np.where(is_new, FEATURE_SQUARE, np.inf).astype(np.float32)
        features = Features(self._held, self._factors, Trained(start, squares), self._is_pair)
        learned = prototypes.go_on(OF_WORDS, earlier, self.lessons, self._fixed, features)
        self.store(Fitted(_as_rows(ids[is_new], features.vectors()[is_new]), learned, is_new))

    def _features_held(self) -> tuple[np.ndarray, sparse.csr_array]:
        """The ids of the features that get vectors, and which of those each lesson holds."""
        starts, ids, marks, _ = self.lessons.found
        held = _held(are_summed(marks), ids, starts, len(self._corpus.kinds))
        holders = np.bincount(held.indices, minlength=held.shape[1])
        most = min(MOST_FEATURES, LEAST_FEATURES + FEATURES_PER_TEXT * held.shape[0])
        commonest = np.sort(np.argsort(-holders, kind="stable")[:most])
        chosen = commonest[holders[commonest] > 0]
        return chosen, held[:, chosen]

    def _add_whole_names(self, meanings: Meanings) -> None:
        lessons, rows = self.lessons, np.flatnonzero(self.lessons.is_label)
        connection = self._corpus.connection
        categories, documents = (
            len(connection.table(f"_hierdb.{name}")) for name in ("categories", "documents")
        )
        query = (
            "SELECT sum(length(concat(name, array_to_string(aliases, '')))) FROM _hierdb.categories"
        )
        if documents >= categories or (scripts.scalar(connection, query) > MOST_NAME_CHARACTERS):
            rows = rows[:0]
        whole = meanings.of_names(lessons.texts.take(rows))
        lengths = np.linalg.norm(self._fixed[rows], axis=1, keepdims=True)
        mixed = (self._fixed[rows] + lengths * whole) / 2
        self._fixed[rows] = np.where(whole.any(axis=1, keepdims=True), mixed, self._fixed[rows])


def _held(counts: np.ndarray, ids: np.ndarray, starts: np.ndarray, size: int) -> sparse.csr_array:
    rows = counts.astype(np.float32), ids, starts
    held = sparse.csr_array(rows, (len(starts) - 1, size), copy=True)
    held.eliminate_zeros()
    return held


def _as_rows(ids: np.ndarray, vectors: np.ndarray) -> pa.Table:
    parts = (packed(vectors[part]) for part in chunks(len(ids), 4096) or [slice(0)])
    weights, entries = map(np.concatenate, zip(*parts, strict=True))
    rows = pa.table({"feature_id": ids, "weight": weights, "vector": as_lists(entries)})
    return rows.filter(weights > 0)
