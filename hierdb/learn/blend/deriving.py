"""Derive the weights of a corpus, or of all of it but a fold, in two passes over its blocks."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.learn.blend.branches import branch_weights
from hierdb.learn.blend.corpus import Corpus, Examples, Span
from hierdb.learn.blend.masses import Masses, masses_of
from hierdb.learn.blend.shortening import shortened
from hierdb.learn.blend.spool import Spool
from hierdb.learn.blend.weights import Formulas, Spread
from hierdb.parallel import chunks, in_parallel
from hierdb.score.memory.features import STEM
from hierdb.score.memory.index import Index
from hierdb.score.memory.loading import index_of
from hierdb.score.memory.postings import Postings
from hierdb.score.memory.signals import OWN_COLUMNS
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
        idfs, totals = spread.idfs(documents.sum(), len(categories)), spread.mass
        self.cutoffs = np.zeros(len(idfs), np.float32)
        if frozen:
            idfs[frozen.features], totals[frozen.features] = frozen.idfs, frozen.totals
            self.cutoffs[frozen.features] = frozen.cutoffs
        formulas = self.formulas = Formulas(corpus.kinds, idfs, totals, documents)

        def weighed(block: list[np.ndarray]) -> tuple[Masses, np.ndarray]:
            return Masses(*block), formulas.measure(Masses(*block))

        is_stem, is_long = corpus.kinds == STEM, spread.holders > shortlist
        shared_stems = is_stem & (spread.texts != 1)
        del spread, totals
        self.masses, self.search = shortened(
            in_parallel(weighed, blocks, corpus.threads),
            is_long,
            is_stem,
            shortlist,
            self.cutoffs,
            Spool(corpus.folder),
        )
        self.listed = self.search >= self.cutoffs[self.masses.features]
        """Which rows are on the short lists. The rest are stems, for searches under a branch."""

        nodes = np.zeros(len(documents) + 1, bool)  # the last stands for -1, no node
        nodes[categories["relatives"].combine_chunks().flatten()] = True
        stems = self.masses.taken(np.flatnonzero(shared_stems[self.masses.features]))
        self.branches = branch_weights(corpus, stems, idfs, nodes[:-1])
        for name, trait in (("name_likeness", formulas.name_likeness), ("usual_length", lengths)):
            values = trait[categories["category_id"]].astype(np.float32)
            categories = categories.append_column(name, [values])
        self.categories = categories

    def index(self) -> Index:
        """An index that can search. `with_signals` makes it whole."""
        idfs, rows = self.formulas.idfs, np.flatnonzero(self.listed)
        starts = np.zeros(len(idfs) + 1, np.uint64)
        starts[1:] = np.bincount(self.masses.features[rows], minlength=len(idfs)).cumsum()
        categories = self.masses.categories[rows].view(np.uint32)
        own = Postings(starts, categories, self.search[rows], np.empty((0, 0), np.float32))
        connection, lexicon = self._corpus.connection, self._corpus.lexicon
        return index_of(connection, lexicon, idfs, own, self.branches, self.categories)

    def with_signals(self, index: Index, trained: np.ndarray, features: np.ndarray) -> Index:
        """The index with the other weights of some features, and zeros for the rest."""
        wanted = np.zeros(len(self.cutoffs), bool)
        wanted[features] = True
        listed = np.flatnonzero(self.listed)
        places = np.flatnonzero(wanted[self.masses.features[listed]])
        weights = np.zeros((len(listed), len(OWN_COLUMNS)), np.float32)

        def fill(part: slice) -> None:
            rows = listed[places[part]]
            named = self.formulas.signals(self.masses.taken(rows))
            named |= {"search": self.search[rows], "trained": trained[places[part]]}
            weights[places[part]] = np.column_stack([named[name] for name in OWN_COLUMNS])

        list(in_parallel(fill, chunks(len(places), 2**15), self._corpus.threads))
        return index.with_weights(index.weights.own._replace(columns=weights))

    def _counted(self, lots: np.ndarray) -> np.ndarray:
        return (lots < self._held_out[0]) | (lots >= self._held_out[1])

    def _sizes(self) -> tuple[pa.Table, np.ndarray, np.ndarray]:
        """The possible answers; and every category's documents, and their mean ln(1 + words)."""
        corpus = self._corpus
        rows = self._counted(corpus.lots) & (corpus.lots >= 0)
        owners, size = corpus.categories[rows], len(corpus.lineage_starts) - 1
        documents, logs = (
            np.bincount(owners, minlength=size),
            np.log1p(corpus.words[rows], dtype=float),
        )
        usual = logs.mean() if len(logs) else 0
        lengths = np.where(documents, np.bincount(owners, logs, size) / documents.clip(1), usual)
        sizes = pa.table({"category_id": np.arange(size), "documents": documents.copy()})
        corpus.connection.register("work_blend_sizes", sizes)
        categories = corpus.connection.sql(scripts.source("blend/categories")).to_arrow_table()
        documents[categories["category_id"]] = categories["documents"]
        return categories, documents, lengths

    def _count(self, categories: pa.ChunkedArray) -> tuple[Spread, Spool]:
        corpus, wanted = self._corpus, np.array(categories)

        def count(block: tuple[tuple[int, int], Examples]) -> tuple[Masses, np.ndarray]:
            (first, last), examples = block
            within = wanted[np.searchsorted(wanted, first) : np.searchsorted(wanted, last + 1)]
            return masses_of(corpus, within, examples, self._counted(examples.lots))

        spread, spool = Spread(len(corpus.kinds)), Spool(corpus.folder)
        blocks = zip(corpus.ranges, corpus.blocks(), strict=True)
        for masses, texts in in_parallel(count, blocks, corpus.threads):
            spread.add(masses, texts)
            spool.append(masses)
        return spread, spool
