"""The texts that vectors are learned from: see sql/blend/train/lessons.sql."""

import numpy as np

from hierdb.blend.index.index import Index
from hierdb.blend.text.strings import Strings
from hierdb.blend.train.corpus import Corpus, Span
from hierdb.blend.train.hard_negatives import negatives
from hierdb.parallel import chunks, in_parallel
from hierdb.store import scripts

HARD_NEGATIVES, RANDOM_NEGATIVES = 16, 4
"""Half as many hard ones cost 0.3 points. Adding the vectors' own nearest gained nothing."""


class Lessons:
    """Arrays with an entry for each text, in order of category."""

    def __init__(self, corpus: Corpus, most_examples: int) -> None:
        self._corpus = corpus
        each = fair_share(np.bincount(corpus.categories[corpus.splits >= 0]), most_examples)
        rows = corpus.connection.sql(scripts.source("blend/train/lessons"), params={"each": each})
        table = rows.to_arrow_table()
        self.texts = table["text"].combine_chunks()
        self.categories, self.splits, self.fingerprints, self.is_answer, parts = (
            table[name].to_numpy()
            for name in ("category_id", "split", "fingerprint", "is_answer", "part")
        )
        self.is_name = parts == "name"
        self.is_label = self.is_name | (parts == "alias")
        self.weights = table["counts_as"].to_numpy().copy()
        examples = self.splits >= 0
        self.weights[examples] = corpus.evened(self.categories[examples], self.weights[examples])
        self.lineages = corpus.padded_lineages()
        self.words = corpus.lexicon.words(Strings.of(self.texts))
        self.found = corpus.reader.find(self.words)
        self.negatives = np.empty((len(table), 0), np.int32)

    def outside(self, fold: Span) -> np.ndarray:
        """The texts that are learned from when a fold is held out."""
        return self.is_answer & ((self.splits < fold[0]) | (self.splits >= fold[1]))

    def search_negatives(self, index: Index) -> None:
        def searched(part: slice) -> np.ndarray:
            return index.search(self.found.sliced(part), HARD_NEGATIVES)[1]

        parts = in_parallel(searched, chunks(len(self.splits), 1024), self._corpus.threads)
        self.set_negatives(np.concatenate(list(parts)), index.allowed)

    def set_negatives(self, hard: np.ndarray, allowed: np.ndarray) -> None:
        shape = len(hard), RANDOM_NEGATIVES
        easy = np.random.default_rng(0).choice(np.flatnonzero(allowed), shape).astype(np.int32)
        texts = np.unique(self.fingerprints, return_inverse=True)[1]
        self.negatives = negatives(np.hstack([hard, easy]), self.categories, texts)


def fair_share(sizes: np.ndarray, total: int) -> int:
    """The most that each may have, if they are to have about `total` in all; at least 1."""
    at_least = np.bincount(sizes)[::-1].cumsum()[::-1][1:]
    return max(1, int((at_least.cumsum() <= total).sum()))
