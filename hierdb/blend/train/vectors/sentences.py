"""A semantic model's prototypes, made of the sentence embeddings of its names and examples."""

import numpy as np

from hierdb.blend.index.embeddings import as_text_vectors
from hierdb.blend.index.prototypes import OF_SENTENCES, Prototypes
from hierdb.blend.train.corpus import Corpus, Span
from hierdb.blend.train.vectors import prototypes
from hierdb.blend.train.vectors.lessons import Lessons
from hierdb.blend.train.vectors.prototypes import Features, Learned
from hierdb.score.embedding import MOST_CHARACTERS, Embedder
from hierdb.store.settings import read_settings, write_settings

MOST_EXAMPLES, MOST_EACH = 150_000, 256
"""An embedding costs a millisecond or more, and a category soon stops moving."""


class SentenceTraining:
    def __init__(self, corpus: Corpus, model: str) -> None:
        self._connection = corpus.connection
        pin = read_settings(corpus.connection).get("embedding_pin")
        self._embedder = Embedder(model, corpus.threads, pin)
        write_settings(corpus.connection, embedding_pin=self._embedder.pin)
        sizes = np.bincount(corpus.categories).clip(max=MOST_EACH)
        self.lessons = Lessons(corpus, min(MOST_EXAMPLES, sizes.sum()))
        self._known: dict[str, np.ndarray] = {}
        self._fixed = self._embedded(self.lessons.texts.to_pylist())
        self._no_features = Features.none(*self._fixed.shape)

    def fitted(self, fold: Span) -> Learned:
        counted = self.lessons.outside(fold)
        return prototypes.learn(self.lessons, counted, self._fixed, self._no_features)

    def in_memory(self, learned: Learned) -> Prototypes:
        return Prototypes(OF_SENTENCES, *learned, len(self.lessons.lineages), self._embedder.width)

    def text_vectors(self, texts: list[str]) -> np.ndarray:
        return as_text_vectors(self._embedded(texts))

    def go_on(self, earlier: Learned) -> None:
        given = self.lessons, self._fixed, self._no_features
        prototypes.go_on(OF_SENTENCES, earlier, *given).store(self._connection, OF_SENTENCES)

    def _embedded(self, texts: list[str]) -> np.ndarray:
        heads = [text[:MOST_CHARACTERS] for text in texts]
        new = sorted(set(heads) - self._known.keys())
        self._known.update(
            zip(new, self._embedder.with_progress(new, "Embedding texts"), strict=True)
        )
        rows = [self._known[text] for text in heads]
        return np.array(rows, np.float32).reshape(-1, self._embedder.width)
