"""Gather the signals of a fold's texts, from an index that never saw them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from hierdb.blend.index.external import PartSource
from hierdb.blend.index.index import Evidence, Index
from hierdb.blend.index.mentions import Mentions
from hierdb.blend.text.strings import Strings
from hierdb.blend.train.corpus import Corpus, Examples, Span
from hierdb.blend.train.entities import held_out_entities
from hierdb.blend.train.hard_negatives import row_keys
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.vectors.folds import VectorFolds
from hierdb.parallel import chunks, in_parallel
from hierdb.store import scripts
from hierdb.store.connection import Connection


def companions(connection: Connection, held_out: Span = (0, 0)) -> DuckDBPyRelation:
    bounds = dict(zip(("start", "end"), held_out, strict=True))
    return connection.sql(scripts.source("blend/train/companions"), params=bounds)


class Fold(NamedTuple):
    corpus: Corpus
    span: Span
    examples: Examples
    texts: Callable[[], pa.Array]
    offsets: np.ndarray
    """For each category; see `selection`."""

    def by_example(self, index: Index, count: int, vectors: VectorFolds) -> Iterator[HeldOut]:
        """A row for each example whose category can be an answer, with `count` candidates."""
        examples, connection = self.examples, self.corpus.connection
        entities = held_out_entities(connection, self.texts, examples.categories, index.allowed)
        sources = vectors.next_sources(self.texts, examples.found, index.allowed) + entities
        for rows in self._signalled(index, count, examples, sources):
            yield rows.taken(index.allowed[rows.truths])

    def by_text(self, index: Index, count: int, vectors: VectorFolds) -> Iterator[HeldOut]:
        """For a multi-label model: a row for each text, in which any of its categories is right."""
        examples, connection = self.examples, self.corpus.connection
        splits, firsts, text_of = np.unique(examples.splits, return_index=True, return_inverse=True)
        distinct, texts = examples.taken(firsts), self.texts().take(firsts)
        names, strings = connection.table("_hierdb.blend_names").to_arrow_table(), Strings.of(texts)
        together = companions(connection, self.span).to_arrow_table()
        mentions = Mentions(names, together, len(index.allowed))
        entities = held_out_entities(connection, self.texts, examples.categories, index.allowed)

        def mentioned(part: slice) -> Evidence:
            whole = self.corpus.lexicon.all_words(strings.sliced(part))
            return mentions.source(whole, index.allowed)(slice(None))

        sources: list[PartSource] = [
            mentioned,
            *vectors.next_sources(lambda: texts, distinct.found, index.allowed),
        ]
        if entities:
            sources.append(lambda part: entities[0](firsts[part]))
        labelled = row_keys(text_of, examples.categories)
        for rows in self._signalled(index, count, distinct, sources):
            keys = row_keys(np.searchsorted(splits, rows.splits)[:, None], rows.candidates)
            yield rows._replace(right=np.isin(keys, labelled))

    def _signalled(
        self, index: Index, count: int, examples: Examples, sources: Sequence[PartSource]
    ) -> Iterator[HeldOut]:
        def signalled(part: slice) -> HeldOut:
            found, evidence = examples.found.sliced(part), [source(part) for source in sources]
            candidates, signals, origins = index.signals(found, count, evidence)
            truths, splits = examples.categories[part], examples.splits[part]
            by_candidate = signals.astype(np.float32), origins, candidates == truths[:, None]
            rows = HeldOut(candidates, *by_candidate, truths, splits, self.offsets[candidates])
            return rows.taken(candidates[:, 0] >= 0)

        return in_parallel(signalled, chunks(len(examples.splits)), self.corpus.threads)
