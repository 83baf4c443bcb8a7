"""Fit the default method: the reranker on held-out folds, then the weights on everything."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from hierdb import progress
from hierdb.blend import stored_spec
from hierdb.blend.index.external import Source
from hierdb.blend.index.index import Index
from hierdb.blend.index.loading import candidate_count
from hierdb.blend.train.corpus import Corpus, Examples, Span
from hierdb.blend.train.deriving import Derived
from hierdb.blend.train.entities import held_out_entities
from hierdb.blend.train.hard_negatives import Progress, Trainer
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.reranker import FEWEST_TEXTS, Taxonomy
from hierdb.blend.train.reranker_tables import store_rerankers
from hierdb.blend.train.selection import size_offsets
from hierdb.blend.train.storing import store
from hierdb.blend.train.vectors.folds import VectorFolds
from hierdb.parallel import chunks, in_parallel
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

HELD_OUT_TEXTS, MOST_FOLDS = 14_000, 5
"""Folds are held out until the reranker has about that many texts to learn from."""
MOST_PASSES, TRAINING_FEATURES = 3, 24_000_000
"""Training sees about that many features in all, at most."""


def fit(connection: Connection, values: Values) -> None:
    folds = _folds(scripts.scalar(connection, "SELECT count(*) FROM _hierdb.documents"))
    # On matrices this small, BLAS's threads only wait for each other and take the cores from ours.
    with progress.task("Learning", total=len(folds) + 4) as advance, threadpool_limits(1):
        stored_spec.install(connection)
        scripts.run(connection, "blend/train/scope", everything=True)
        scripts.run(connection, "blend/train/forget", everything=True)
        fitting = _Fitting(Corpus(connection), values, folds)
        advance(1)
        for fold, offsets in zip(folds, size_offsets(fitting.corpus, folds), strict=True):
            fitting.hold_out(fold, offsets)
            advance(1)
        held_out = fitting.vectors.weed_out(HeldOut.joined(fitting.held_out))
        taxonomy = fitting.taxonomy._replace(has_meanings=fitting.vectors.has_meanings)
        store_rerankers(connection, held_out, taxonomy, semantic=bool(values["embedding"]))
        del held_out
        advance(1)
        derived, learned = fitting.finish(folds)
        advance(1)
        store(fitting.corpus, derived, learned)
        fitting.vectors.store()
        scripts.run(connection, "blend/train/store_spellings")
        advance(1)


def _folds(documents: int) -> list[Span]:
    if documents < FEWEST_TEXTS:
        return []
    share = min(1 / MOST_FOLDS, HELD_OUT_TEXTS / documents)
    count = min(MOST_FOLDS, round(HELD_OUT_TEXTS / (share * documents)))
    return [(fold * share, min(1, (fold + 1) * share)) for fold in range(count)]


class _Fitting:
    def __init__(self, corpus: Corpus, values: Values, folds: list[Span]) -> None:
        self.corpus, self._shortlist = corpus, values["shortlist"]
        ((answers,),) = scripts.run(corpus.connection, "blend/train/answerable").fetchall()
        self.taxonomy = Taxonomy(answers, corpus.padded_lineages(), corpus.narrowness)
        self.candidates = candidate_count(corpus.connection, values["candidates"], answers)
        self._share = TRAINING_FEATURES / max(1, corpus.occurrences)
        self._passes = min(MOST_PASSES, max(1, int(self._share)))
        self._progress: Progress
        self.vectors = VectorFolds(corpus, values, folds)
        self.held_out: list[HeldOut] = []

    def hold_out(self, fold: Span, offsets: np.ndarray) -> None:
        """Gather the signals of a fold's texts, from a model that never saw them."""
        corpus, (start, end) = self.corpus, fold
        derived = Derived(corpus, self._shortlist, fold)
        index = derived.index()
        self.vectors.start(index)
        trainer = Trainer(index, self.candidates, corpus.threads)
        trainer.train(corpus.between((0, start), (end, end + self._share)), self._passes)
        self._progress, examples = trainer.progress(), corpus.between(fold)
        index = derived.with_signals(index, trainer.weights, examples.found.ids)
        del derived, trainer
        texts = cache(lambda: corpus.texts_of(fold))
        entities = held_out_entities(corpus.connection, texts, examples.categories, index.allowed)
        sources = self.vectors.next_sources(texts, examples.found, index.allowed) + entities
        self.held_out += self._signalled(index, examples, offsets, sources)

    def _signalled(
        self, index: Index, examples: Examples, offsets: np.ndarray, sources: list[Source]
    ) -> Iterator[HeldOut]:
        def signalled(part: slice) -> HeldOut:
            found, evidence = examples.found.sliced(part), [source(part) for source in sources]
            candidates, signals, origins = index.signals(found, self.candidates, evidence)
            truths, splits = examples.categories[part], examples.splits[part]
            signals = signals.astype(np.float32)
            rows = HeldOut(candidates, signals, origins, truths, splits, offsets[candidates])
            return rows.taken((candidates[:, 0] >= 0) & index.allowed[truths])

        return in_parallel(signalled, chunks(len(examples.splits)), self.corpus.threads)

    def finish(self, folds: list[Span]) -> tuple[Derived, np.ndarray]:
        """The weights of all documents, and what training adds to each row."""
        derived = Derived(self.corpus, self._shortlist)
        index = derived.index()
        self.vectors.start(index)
        trainer = Trainer(index, self.candidates, self.corpus.threads)
        # One fold is a small part of a large corpus, and the training on the rest still holds.
        if len(folds) == 1:
            trainer.resume(self._progress)
        spans = folds if len(folds) == 1 else [(0, self._share)]
        trainer.train(self.corpus.between(*spans), self._passes)
        learned = np.zeros_like(derived.search)
        learned[derived.listed] = trainer.weights - index.weights.own.search
        return derived, learned
