"""Fit the default method: the reranker on held-out folds, then the weights on everything."""

import math
from functools import cache, partial

import numpy as np
from threadpoolctl import threadpool_limits

from hierdb import progress
from hierdb.blend import stored_spec
from hierdb.blend.index.loading import candidate_count
from hierdb.blend.train.corpus import Corpus, Span
from hierdb.blend.train.deriving import Derived
from hierdb.blend.train.fold import Fold, companions
from hierdb.blend.train.hard_negatives import Progress, Trainer
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.reranker import FEWEST_TEXTS, Taxonomy
from hierdb.blend.train.reranker_tables import fit_rerankers, store_rerankers
from hierdb.blend.train.selection import size_offsets
from hierdb.blend.train.storing import store
from hierdb.blend.train.vectors.folds import VectorFolds
from hierdb.parallel import in_background
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

FOLD_TEXTS, LARGEST_FOLD, MOST_FOLDS, ENOUGH = 14_000, 1 / 4, 3, 0.6
"""A fold has up to that many texts, and costs as much as the model itself. So folds are held out
until they have ENOUGH of that number. Five folds of a fifth gain 0.2 points, in 30% more time."""
FEW_TEXTS, FOLDS_OF_FEW = 3_000, 5
"""Fewer texts are all needed, and are soon learned."""
MULTI_LABEL_TEXTS, MULTI_LABEL_NEGATIVES = 6_000, 16
"""Such a text has three times the candidates. It is trained on for each of its categories."""
MOST_PASSES, TRAINING_FEATURES = 3, 24_000_000
"""Training sees about that many features in all, at most."""


def fit(connection: Connection, values: Values, *, multi_label: bool) -> None:
    counted = "DISTINCT fingerprint" if multi_label else "*"
    texts = scripts.scalar(connection, f"SELECT count({counted}) FROM _hierdb.documents")
    folds = _folds(texts, MULTI_LABEL_TEXTS if multi_label else FOLD_TEXTS)
    # On matrices this small, BLAS's threads only wait for each other and take the cores from ours.
    with progress.task("Learning", total=len(folds) + 4) as advance, threadpool_limits(1):
        stored_spec.install(connection, multi_label=multi_label)
        scripts.run(connection, "blend/train/scope", everything=True)
        scripts.run(connection, "blend/train/forget", everything=True)
        if multi_label:
            scripts.run(connection, "blend/train/store_names")
            companions(connection).insert_into("_hierdb.blend_companions")
        fitting = _Fitting(Corpus(connection), values, folds, multi_label)
        advance(1)
        for fold, offsets in zip(folds, size_offsets(fitting.corpus, folds), strict=True):
            fitting.hold_out(fold, offsets)
            advance(1)
        held_out = fitting.vectors.weed_out(
            HeldOut.joined(fitting.held_out, multi_label=multi_label)
        )
        taxonomy = fitting.taxonomy._replace(has_meanings=fitting.vectors.has_meanings)
        learn = partial(fit_rerankers, taxonomy=taxonomy, semantic=bool(values["embedding"]))
        rerankers = in_background(learn, [held_out], fitting.corpus.threads)
        derived, learned = fitting.finish(folds)
        advance(1)
        store(fitting.corpus, derived, learned)
        del derived, learned
        fitting.vectors.store()
        scripts.run(connection, "blend/train/store_spellings")
        advance(1)
        store_rerankers(connection, next(rerankers))
        advance(1)


def _folds(documents: int, wanted: int) -> list[Span]:
    if documents < FEWEST_TEXTS:
        return []
    share = min(LARGEST_FOLD, wanted / documents)
    count = min(MOST_FOLDS, math.ceil(ENOUGH * wanted / (share * documents)))
    if documents < FEW_TEXTS:
        share, count = 1 / FOLDS_OF_FEW, FOLDS_OF_FEW
    return [(fold * share, min(1, (fold + 1) * share)) for fold in range(count)]


class _Fitting:
    def __init__(
        self, corpus: Corpus, values: Values, folds: list[Span], multi_label: bool
    ) -> None:
        self.corpus, self._shortlist, self._multi_label = corpus, values["shortlist"], multi_label
        ((answers,),) = scripts.run(corpus.connection, "blend/train/answerable").fetchall()
        self.taxonomy = Taxonomy(answers, corpus.padded_lineages(), corpus.narrowness)
        self.candidates = candidate_count(corpus.connection, values["candidates"], answers)
        self._negatives = MULTI_LABEL_NEGATIVES if multi_label else self.candidates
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
        trainer = Trainer(index, self._negatives, corpus.threads)
        trainer.train(corpus.between((0, start), (end, end + self._share)), self._passes)
        self._progress, examples = trainer.progress(), corpus.between(fold)
        index = derived.with_signals(index, trainer.weights, examples.found.ids)
        del derived, trainer
        texts = cache(lambda: corpus.texts_of(fold))
        unseen = Fold(corpus, fold, examples, texts, offsets)
        rows = unseen.by_text if self._multi_label else unseen.by_example
        self.held_out += rows(index, self.candidates, self.vectors)

    def finish(self, folds: list[Span]) -> tuple[Derived, np.ndarray]:
        """The weights of all documents, and what training adds to each row."""
        derived = Derived(self.corpus, self._shortlist)
        index = derived.index()
        self.vectors.start(index)
        trainer = Trainer(index, self._negatives, self.corpus.threads)
        # One fold is a small part of a large corpus, and the training on the rest still holds.
        if len(folds) == 1:
            trainer.resume(self._progress)
        spans = folds if len(folds) == 1 else [(0, self._share)]
        trainer.train(self.corpus.between(*spans), self._passes)
        learned = np.zeros_like(derived.search)
        learned[derived.listed] = trainer.weights - index.weights.own.search
        return derived, learned
