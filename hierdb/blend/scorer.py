"""From texts to their candidates' scores, passage by passage, as `sql/blend/scores.sql` has it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hierdb.blend.index.entities import Entities
from hierdb.blend.index.external import Sentences, Source
from hierdb.blend.index.index import Evidence, Index, Signalled
from hierdb.blend.index.loading import candidate_count, load_index, load_reader
from hierdb.blend.index.mentions import Mentions
from hierdb.blend.index.reranker import ABSENT, load_reranker, reranked
from hierdb.blend.index.word_vectors import load_word_vectors
from hierdb.blend.spec import CONSTANTS
from hierdb.blend.text.features import Found
from hierdb.blend.text.passages import Passages, further_passages
from hierdb.blend.text.spelling import Speller
from hierdb.blend.text.strings import Strings
from hierdb.blend.text.words import Words
from hierdb.parallel import chunks
from hierdb.score.entities import is_enriched
from hierdb.store import scripts
from hierdb.store.reading import Snapshot

SHORT_TEXT_WORDS = CONSTANTS["short_text_words"]


@dataclass(slots=True)
class Batch:
    """Where some texts are searched, and the evidence that is worked out for all at once."""

    under: str | None
    index: Index
    embedding: Source | None


class Reading(NamedTuple):
    """What some passages show."""

    passages: Passages | None
    """None for the texts' openings."""
    words: Words
    """With misspelt ones mended."""
    found: Found
    signalled: Signalled
    scores: np.ndarray
    """Less the passages' penalties."""


class Scorer:
    def __init__(self, snapshot: Snapshot, candidates: int, embedding: str, threads: int) -> None:
        self.reader = load_reader(snapshot.cursor)
        self._penalties = np.array(self.reader.lexicon.constants["passage_penalties"])
        self._overall: list[Entities | Mentions] = []
        """What a text says as a whole, and so in each of its passages."""
        with snapshot.cursor() as cursor:
            self.index = load_index(cursor, self.reader)
            answers, categories = int(self.index.allowed.sum()), len(self.index.allowed)
            self.candidates = candidate_count(cursor, candidates, answers)
            self.reranker = load_reranker(cursor, semantic=bool(embedding))
            self._doubted = scripts.scalar(cursor, "SELECT _hierdb.doubted(?)", bool(embedding))
            self.vectors = load_word_vectors(cursor, self.reader.size, categories)
            spellings = cursor.table("_hierdb.blend_spellings").order("rank DESC")
            self.speller = Speller(spellings.to_arrow_table())
            names, companions = (
                cursor.table(f"_hierdb.blend_{name}").to_arrow_table()
                for name in ("names", "companions")
            )
            if is_enriched(snapshot):
                self._overall.append(Entities(cursor, self.reader.lexicon))
        if len(names):
            self._overall.append(Mentions(names, companions, categories))
        self._sentences = Sentences(snapshot, embedding, categories, threads) if embedding else None

    def batch(self, texts: Strings, under: str | None, index: Index) -> Batch:
        if not self._sentences:
            return Batch(under, index, None)
        strings = texts.arrow().to_pylist()
        return Batch(under, index, self._sentences.source(strings, under, index.allowed))

    def merged(self, readings: Iterator[Reading]) -> tuple[np.ndarray, np.ndarray]:
        """The texts' candidates, each with its score in its best passage."""
        *_, (candidates, _, _), scores = next(readings)
        further = [
            (each.passages.texts, each.signalled.candidates, each.scores)
            for each in readings
            if each.passages
        ]
        if not further:
            return candidates, scores
        owners, ids, values = map(np.concatenate, zip(*further, strict=True))
        candidates, scores = candidates.copy(), scores.copy()
        _merge(candidates, scores, owners, ids, values, self.candidates)
        return candidates, scores

    def readings(self, batch: Batch, part: slice, whole: Words) -> Iterator[Reading]:
        """Of a part of the batch, whose words are `whole`.

        That of the openings comes first, and then those of the doubtful texts' other passages.
        """
        index = batch.index
        overall = [each.source(whole, index.allowed) for each in self._overall]
        evidence = [source(slice(None)) for source in overall]
        if batch.embedding:
            evidence.append(batch.embedding(part))
        opening = self._read(index, None, self.reader.lexicon.openings(whole), evidence)
        yield opening

        doubtful = self._doubtful(whole, opening.scores)
        if doubtful is None:
            return
        further = further_passages(whole.starts, doubtful)
        for passages in map(further.sliced, chunks(len(further.texts))):
            words = whole.taken(*passages.words())
            evidence = [source(passages.texts) for source in overall]
            if self._sentences:
                embedding = self._sentences.source(words.spelt(), batch.under, index.allowed)
                evidence.append(embedding(slice(None)))
            yield self._read(index, passages, words, evidence)

    def _doubtful(self, whole: Words, scores: np.ndarray) -> np.ndarray | None:
        if len(whole.keys) <= SHORT_TEXT_WORDS:
            return None
        is_long = whole.starts[1:] - whole.starts[:-1] > SHORT_TEXT_WORDS
        (texts,) = (is_long & (scores.max(axis=1) < self._doubted)).nonzero()
        return texts if len(texts) else None

    def _read(
        self, index: Index, passages: Passages | None, written: Words, evidence: list[Evidence]
    ) -> Reading:
        words = self.speller.respelt(written)
        found = self.reader.find(words)
        if vectors := self.vectors:
            in_branch = index is not self.index
            evidence.append(vectors.evidence(words, found, index.allowed, everywhere=in_branch))
        signalled = index.signals(found, self.candidates, evidence)
        scores = reranked(signalled.signals, signalled.candidates, self.reranker)
        if passages:
            scores -= self._penalties[passages.kinds(), None]
        return Reading(passages, words, found, signalled, scores)


def _merge(
    candidates: np.ndarray,
    scores: np.ndarray,
    owners: np.ndarray,
    ids: np.ndarray,
    values: np.ndarray,
    count: int,
) -> None:
    """Give the `owners` of more passages their best `count` categories from any of them."""
    texts = np.unique(owners)
    ids, values = np.vstack([candidates[texts], ids]), np.vstack([scores[texts], values])
    rows, places = np.nonzero(ids >= 0)
    owners, ids, values = np.append(texts, owners)[rows], ids[rows, places], values[rows, places]
    order = np.lexsort([ids, -values.round(6), owners])
    _, firsts = np.unique((owners << 32 | ids)[order], return_index=True)
    owners, ids, values = (each[order[np.sort(firsts)]] for each in (owners, ids, values))
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
    kept = ranks < count
    candidates[texts], scores[texts] = -1, ABSENT
    candidates[owners[kept], ranks[kept]], scores[owners[kept], ranks[kept]] = (
        ids[kept],
        values[kept],
    )
