"""The examples and names of the categories in work_blend_scope, as features."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from hierdb.blend.text.features import Found, Reader
from hierdb.blend.text.strings import Strings
from hierdb.blend.text.words import Lexicon
from hierdb.blend.train.spool import Spool
from hierdb.blend.train.vocabulary import vocabulary
from hierdb.parallel import in_parallel
from hierdb.store import scripts
from hierdb.store.connection import Connection, release_memory

BLOCK_BYTES = 2**20
MOST_IF_PICKED = 3
"""Examples of a few picked categories count as this many for each. Otherwise those categories would
own every common word, and draw in the texts of all others. Chosen with benchmarks/lessons.py."""
Span = tuple[float, float]
"""The examples whose splits lie from the first number to below the second."""


class Examples(NamedTuple):
    found: Found
    categories: np.ndarray
    splits: np.ndarray
    """From 0 to 1, by the text's hash; -1 for a description."""
    weights: np.ndarray
    """How many examples each counts as."""

    def taken(self, rows: np.ndarray) -> Examples:
        starts, ids, marks, words = self.found
        matrix = sparse.csr_array((marks, ids, starts.astype(np.int32)), (len(words), 2**31 - 1))[
            rows
        ]
        found = Found(matrix.indptr.astype(np.int64), matrix.indices, matrix.data, words[rows])
        return Examples(found, *(column[rows] for column in self[1:]))


class Corpus:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        release_memory(connection)
        self.threads = scripts.scalar(connection, "SELECT current_setting('threads')")
        self.folder = Path(
            scripts.scalar(connection, "SELECT current_setting('temp_directory')")
        ).parent
        self.lexicon = Lexicon(lambda: connection.cursor().execute("USE model"))
        blocks = scripts.run(connection, "blend/train/blocks", size=BLOCK_BYTES).fetchall()
        self.ranges = blocks or [(0, 0)]
        """The first and last category of each block."""

        doubts = scripts.run(connection, "blend/train/narrowness").fetchall()
        ((self._few_categories, self.narrowness),) = doubts

        labels = connection.sql(scripts.source("blend/train/labels")).to_arrow_table()
        self.listed = labels["listed"].to_numpy()
        lineages = labels["lineage"].combine_chunks()
        self.lineage_starts = np.array(lineages.offsets, np.int64)
        self.lineages = np.array(lineages.flatten(), np.int32)

        names, self._blocks = Strings.of(labels["text"]), Spool(self.folder)
        every_text = chain([(names, np.full(names.size, -1.0))], self._spooled())
        words = in_parallel(
            lambda each: (self.lexicon.words(each[0]), each[1]), every_text, self.threads
        )
        self.features = vocabulary(connection, words, self.lexicon.constants["words_read"])
        release_memory(connection)
        self.kinds = np.array(self.features["kind"], np.uint8)
        pieces = self.features["feature"].filter(self.features["common"])
        self.reader = Reader(self.lexicon, self.features, pieces)
        self.names = self.reader.find(self.lexicon.words(names))
        name_sizes = np.append(0, np.diff(self.names.starts)[self.lineages].cumsum())
        self.path_sizes = np.diff(name_sizes[self.lineage_starts])

        self._examples, self.occurrences, by_example, exact = Spool(self.folder), 0, [], []
        for (found, *rest), keys in in_parallel(self._featured, self._blocks, self.threads):
            self._examples.append([*found, *rest])
            self.occurrences += len(found.ids)
            by_example.append([found.words, *rest])
            exact.append(keys)
        columns = map(np.concatenate, zip(*by_example, strict=True))
        self.words, self.categories, self.splits, self.weights = columns
        self.exact = pa.concat_tables(exact)
        """The examples' rows of blend_exact."""
        pa.default_memory_pool().release_unused()

    def padded_lineages(self) -> np.ndarray:
        depths = np.diff(self.lineage_starts)
        padded = np.full((len(depths), depths.max()), -1, np.int32)
        padded[np.arange(depths.max()) < depths[:, None]] = self.lineages
        return padded

    def evened(self, categories: np.ndarray, counts_as: np.ndarray) -> np.ndarray:
        """What examples count as, given how they seem to have been picked."""
        shares = np.minimum(1, MOST_IF_PICKED / np.bincount(categories)[categories])
        return (counts_as * shares**self._few_categories).astype(np.float32)

    def blocks(self) -> Iterator[Examples]:
        """The examples of each of `ranges`, in order of category."""
        for *found, categories, splits, weights in self._examples:
            yield Examples(Found(*found), categories, splits, weights)

    def between(self, *spans: Span) -> Examples:
        """The examples of some spans, in order of split."""
        parts = [block.taken(_within(block.splits, *spans)) for block in self.blocks()]
        columns = zip(*((np.diff(f.starts), *f[1:], *rest) for f, *rest in parts), strict=True)
        lengths, ids, marks, words, categories, splits, weights = map(np.concatenate, columns)
        del parts, columns
        found = Found(np.append(0, lengths.cumsum()), ids, marks, words)
        return Examples(found, categories, splits, weights).taken(np.argsort(splits, kind="stable"))

    def texts_of(self, *spans: Span) -> pa.Array:
        """The texts of `between(*spans)`."""
        rows = pa.concat_tables(
            pa.table({"text": Strings(data, starts).arrow(), "split": splits}).take(
                _within(splits, *spans)
            )
            for data, starts, _, splits, *_ in self._blocks
        )
        return rows.sort_by("split")["text"].combine_chunks()

    def _featured(self, block: list[np.ndarray]) -> tuple[Examples, pa.Table]:
        """A spooled block's examples, and their rows of blend_exact."""
        data, starts, categories, splits, counts_as, weights, fingerprints = block
        words = self.lexicon.words(Strings.over(data, starts))
        counts_as = self.evened(categories, counts_as)
        keys = {"bag": self.lexicon.bags(words), "fingerprint": fingerprints}
        exact = pa.table(keys | {"category_id": categories, "weight": weights}).filter(splits >= 0)
        return Examples(self.reader.find(words), categories, splits, counts_as), exact

    def _spooled(self) -> Iterator[tuple[Strings, np.ndarray]]:
        for first, last in self.ranges:
            rows = self._texts(first, last)
            texts = Strings.of(rows["text"])
            facts = (column.to_numpy() for column in rows.drop("text").columns)
            self._blocks.append([*texts, *facts])
            yield texts, rows["split"].to_numpy()

    def _texts(self, first: int, last: int) -> pa.Table:
        bounds = {"first": first, "last": last}
        return self.connection.sql(
            scripts.source("blend/train/texts"), params=bounds
        ).to_arrow_table()


def _within(splits: np.ndarray, *spans: Span) -> np.ndarray:
    return np.flatnonzero(sum((splits >= start) & (splits < end) for start, end in spans))
