"""Learn a model's vectors for each fold and then for all texts, beside the rest of the fit."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from hierdb.blend.index.external import PartSource
from hierdb.blend.index.index import Index
from hierdb.blend.index.prototypes import OF_SENTENCES
from hierdb.blend.text.features import Found
from hierdb.blend.text.strings import Strings
from hierdb.blend.train.corpus import Corpus, Span
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.vectors import meanings
from hierdb.blend.train.vectors.prototypes import Learned
from hierdb.blend.train.vectors.sentences import SentenceTraining
from hierdb.blend.train.vectors.usefulness import vectors_help
from hierdb.blend.train.vectors.words import Fitted, WordTraining
from hierdb.parallel import in_background
from hierdb.parameters import Values
from hierdb.store.settings import write_settings

MOST_CATEGORIES = 200_000
"""Past this many, word vectors would take more memory than all else."""
MANY_EXAMPLES = 500_000
"""Past this many, the rest of a fit keeps the cores busy, and one fold at a time saves memory."""


class VectorFolds:
    def __init__(self, corpus: Corpus, values: Values, folds: list[Span]) -> None:
        self._corpus, self._spans = corpus, [*folds, (0, 0)]
        self._words: WordTraining | None = None
        self._sentences = (
            SentenceTraining(corpus, values["embedding"]) if values["embedding"] else None
        )
        self._of_words: Iterator[Fitted]
        self._of_sentences: Iterator[Learned]
        self._has_started, self.has_meanings = False, False
        if not values["vectors"]:
            self._leave_out("none, as asked")
        elif len(corpus.listed) > MOST_CATEGORIES:
            self._leave_out(f"none, as there are over {MOST_CATEGORIES:,} categories")
        else:
            model = values["word_model"]
            known = meanings.Meanings(corpus.connection, model, corpus.threads, everything=True)
            self._words, self.has_meanings = WordTraining(corpus, known), known.exist
            self._lacking = f"; {model} could not be loaded" if model and not known.exist else ""
            kind = f"general words from {model}" if known.exist else "no general words"
            write_settings(corpus.connection, vectors=f"trained, with {kind}{self._lacking}")

    def start(self, index: Index) -> None:
        """Any index of the corpus serves to find hard negatives."""
        if self._has_started:
            return
        self._has_started, threads = True, self._corpus.threads
        if self._words:
            self._words.lessons.search_negatives(index)
            singly = len(self._corpus.splits) > MANY_EXAMPLES
            self._of_words = in_background(self._words.fitted, self._spans, threads, singly=singly)
        if self._sentences:
            self._sentences.lessons.search_negatives(index)
            self._of_sentences = in_background(self._sentences.fitted, self._spans, threads)

    def next_sources(
        self, texts: Callable[[], pa.Array], found: Found, allowed: np.ndarray
    ) -> list[PartSource]:
        """The evidence on the next fold's texts."""
        sources: list[PartSource] = []
        if self._words:
            vectors, strings = self._words.in_memory(next(self._of_words)), Strings.of(texts())
            words = self._corpus.lexicon.words
            sources.append(
                lambda part: vectors.evidence(
                    words(strings.sliced(part)), found.sliced(part), allowed
                )
            )
        if self._sentences:
            prototypes = self._sentences.in_memory(next(self._of_sentences))
            embedded = self._sentences.text_vectors(texts().to_pylist())
            sources.append(lambda part: prototypes.evidence(embedded[part], allowed))
        return sources

    def weed_out(self, held_out: HeldOut) -> HeldOut:
        """Leave word vectors out of the model and the texts, unless they help."""
        if not self._words or vectors_help(held_out, has_meanings=self.has_meanings):
            return held_out
        self._leave_out(f"none, as held-out examples showed no clear gain{self._lacking}")
        return held_out.without("vectors")

    def store(self) -> None:
        if self._words:
            self._words.store(next(self._of_words))
        if self._sentences:
            next(self._of_sentences).store(self._corpus.connection, OF_SENTENCES)

    def _leave_out(self, reason: str) -> None:
        self._words, self._of_words, self.has_meanings = None, iter(()), False
        meanings.forget(self._corpus.connection)
        write_settings(self._corpus.connection, vectors=reason)
