"""Derive the weights of a corpus, or of all of it but a fold, in two passes over its blocks."""

from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.blend.index.index import Index
from hierdb.blend.index.loading import index_of
from hierdb.blend.index.postings import Postings
from hierdb.blend.spec import PAIR, STEM, TRAITS, WEIGHTS
from hierdb.blend.train.branches import branch_weights
from hierdb.blend.train.corpus import Corpus, Examples, Span
from hierdb.blend.train.pruning import pruned
from hierdb.blend.train.spool import Spool
from hierdb.blend.train.term_weights import TermWeights, term_weights_of
from hierdb.blend.train.weights import Spread, Statistics
from hierdb.parallel import chunks, in_parallel
from hierdb.store import scripts


class Frozen(NamedTuple):
    """What the model holds on some features. An update keeps it, and so touches few rows."""

    features: np.ndarray
    idfs: np.ndarray
    totals: np.ndarray
    cutoffs: np.ndarray


class Derived:
    def __init__(
        self, corpus: Corpus, shortlist: int, held_out: Span = (0, 0), frozen: Frozen | None = None
    ) -> None:
        self._corpus, self._held_out = corpus, held_out
        categories, documents, lengths = self._sizes()
        spread, blocks = self._count(categories.filter(categories["in_scope"])["category_id"])
        idfs, totals = spread.idfs(documents.sum(), len(categories)), spread.tf
        if held_out[1]:  # as in `vocabulary`, but for the texts that this fold leaves
            texts = self._distinct_texts() if corpus.lexicon.multi_label else spread.texts
            idfs[(corpus.kinds == PAIR) & (texts == 1) & ~spread.in_label] = 0
        self.cutoffs = np.zeros(len(idfs), np.float32)
        if frozen:
            idfs[frozen.features], totals[frozen.features] = frozen.idfs, frozen.totals
            self.cutoffs[frozen.features] = frozen.cutoffs
        statistics = self.statistics = Statistics(corpus.kinds, idfs, totals, documents)

        def weighed(block: list[np.ndarray]) -> tuple[TermWeights, np.ndarray]:
            return TermWeights(*block), statistics.measure(TermWeights(*block))

        is_stem, is_long = corpus.kinds == STEM, spread.holders > shortlist
        shared_stems = is_stem & (spread.texts != 1)
        del spread, totals
        self.terms, self.search = pruned(
            in_parallel(weighed, blocks, corpus.threads),
            is_long,
            is_stem,
            shortlist,
            self.cutoffs,
            Spool(corpus.folder),
        )
        self.listed = self.search >= self.cutoffs[self.terms.features]
        """Which rows are on the short lists. The rest are stems, for searches under a branch."""

        nodes = np.zeros(len(documents) + 1, bool)  # the last stands for -1, no node
        nodes[categories["relatives"].combine_chunks().flatten()] = True
        stems = self.terms.taken(np.flatnonzero(shared_stems[self.terms.features]))
        self.branches = branch_weights(corpus, stems, idfs, nodes[:-1])
        self.categories = _traits(categories, statistics.examples_along_name, lengths)

    def index(self) -> Index:
        """An index that can search. `with_signals` makes it whole."""
        idfs, rows = self.statistics.idfs, np.flatnonzero(self.listed)
        starts = Postings.starts_of(self.terms.features[rows], len(idfs))
        categories = self.terms.categories[rows].view(np.uint32)
        own = Postings(starts, categories, self.search[rows], np.empty((0, 0), np.float32))
        connection, lexicon = self._corpus.connection, self._corpus.lexicon
        return index_of(connection, lexicon, idfs, own, self.branches, self.categories)

    def with_signals(self, index: Index, trained: np.ndarray, features: np.ndarray) -> Index:
        """The index with the other weights of some features, and zeros for the rest."""
        wanted = np.zeros(len(self.cutoffs), bool)
        wanted[features] = True
        listed = np.flatnonzero(self.listed)
        places = np.flatnonzero(wanted[self.terms.features[listed]])
        weights = np.zeros((len(listed), len(WEIGHTS)), np.float32)

        def fill(part: slice) -> None:
            rows = listed[places[part]]
            named = self.statistics.weights(self.terms.taken(rows), trained[places[part]])
            weights[places[part]] = np.column_stack(list(named.values()))

        list(in_parallel(fill, chunks(len(places), 2**15), self._corpus.threads))
        return index.with_weights(index.weights.own._replace(columns=weights))

    def _counted(self, splits: np.ndarray) -> np.ndarray:
        return (splits < self._held_out[0]) | (splits >= self._held_out[1])

    def _distinct_texts(self) -> np.ndarray:
        """How many hold each feature, however many categories each has."""
        splits, rows = np.unique(self._corpus.splits, return_counts=True)
        shares = self._counted(splits) * np.where(splits < 0, 1, 1 / rows)
        texts = np.zeros(len(self._corpus.kinds))
        for found, _, own, _ in self._corpus.blocks():
            each = np.repeat(shares[np.searchsorted(splits, own)], np.diff(found.starts))
            texts += np.bincount(found.ids, each, len(texts))
        return texts.round()

    def _sizes(self) -> tuple[pa.Table, np.ndarray, np.ndarray]:
        """The possible answers; and every category's documents, and their mean ln(1 + words)."""
        corpus = self._corpus
        rows = self._counted(corpus.splits) & (corpus.splits >= 0)
        owners, size = corpus.categories[rows], len(corpus.lineage_starts) - 1
        weights, logs = corpus.weights[rows], np.log1p(corpus.words[rows], dtype=float)
        documents, usual = np.bincount(owners, weights, size), logs.mean() if len(logs) else 0
        sums = np.bincount(owners, logs * weights, size)
        lengths = np.divide(sums, documents, np.full(size, float(usual)), where=documents > 0)
        sizes = pa.table({"category_id": np.arange(size), "documents": documents.copy()})
        corpus.connection.register("work_blend_sizes", sizes)
        categories = corpus.connection.sql(
            scripts.source("blend/train/categories")
        ).to_arrow_table()
        documents = documents.astype(float)
        documents[categories["category_id"]] = categories["documents"]
        return categories, documents, lengths

    def _count(self, categories: pa.ChunkedArray) -> tuple[Spread, Spool]:
        corpus, wanted = self._corpus, np.array(categories)

        def count(block: tuple[tuple[int, int], Examples]) -> tuple[TermWeights, np.ndarray]:
            (first, last), examples = block
            within = wanted[np.searchsorted(wanted, first) : np.searchsorted(wanted, last + 1)]
            return term_weights_of(corpus, within, examples, self._counted(examples.splits))

        spread, spool = Spread(len(corpus.kinds)), Spool(corpus.folder)
        blocks = zip(corpus.ranges, corpus.blocks(), strict=True)
        for terms, texts in in_parallel(count, blocks, corpus.threads):
            spread.add(terms, texts)
            spool.append(terms)
        return spread, spool


def _traits(categories: pa.Table, along_name: np.ndarray, log_words: np.ndarray) -> pa.Table:
    """The rows of blend_categories. A trait is null if it needs texts that were not read."""
    facts = {name: categories[name].to_numpy() for name in categories.column_names}
    for name, values in (("examples_along_name", along_name), ("mean_log_words", log_words)):
        facts[name] = np.where(facts["in_scope"], values[facts["category_id"]], np.nan)
    rows = categories.select(["category_id", "relatives"])
    for trait in TRAITS:
        values = trait.formula(SimpleNamespace(**facts)).astype(np.float32)
        rows = rows.append_column(trait.name, pa.array(values, mask=np.isnan(values)))
    return rows
