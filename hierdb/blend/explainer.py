"""A text's scores by source and by word, as `sql/interface/explain.sql` shows them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hierdb.blend.index import parts
from hierdb.blend.index.exact import TRUST, Match
from hierdb.blend.index.index import Index
from hierdb.blend.index.loading import load_weights
from hierdb.blend.index.parts import SOURCES, Parts
from hierdb.blend.index.query import weighed
from hierdb.blend.scorer import Reading, Scorer
from hierdb.blend.spec import COLUMN, PAIR, SHOWN_AS
from hierdb.blend.text.features import KIND_BITS, KIND_MASK, Found
from hierdb.blend.text.words import Words
from hierdb.store import scripts
from hierdb.store.reading import Snapshot
from hierdb.store.soundness import blaming_damage

LETTERS_SHOWN = 100
_NO_WORDS = [(COLUMN[signal], *shown) for signal, shown in SHOWN_AS.items()]


class _Account:
    """Where one candidate's score came from."""

    def __init__(self, score: float) -> None:
        self.score = score
        self.nearest_example: str | None = None
        self.sources, self.words = defaultdict[str, float](float), defaultdict[str, float](float)

    def add(self, word: str, source: str, part: float) -> None:
        self.words[word] += part
        self.sources[source] += part

    def columns(self) -> dict[str, Any]:
        sources = {source: self.sources[source] for source in SOURCES}
        sums = {"score": self.score, **sources, "other": self.score - sum(sources.values())}
        ranked = sorted((-round(part, 6), word) for word, part in self.words.items())
        return {name: round(value, 6) + 0 for name, value in sums.items()} | {
            "words": [{"word": word, "weight": -less} for less, word in ranked if less],
            "nearest_example": self.nearest_example,
        }


class Explainer:
    """What only explanations need is loaded for the first one."""

    def __init__(self, snapshot: Snapshot, scorer: Scorer) -> None:
        self._snapshot, self._scorer = snapshot, scorer
        self._examples_shares: dict[bool, np.ndarray] = {}

    def parts(
        self,
        readings: Sequence[Reading],
        index: Index,
        scores: dict[int, float],
        shown: list[int],
        match: Match | None,
    ) -> dict[int, dict[str, Any]]:
        """The columns from `score` on, for the `shown` ones among the candidates and matches."""
        accounts = {id: _Account(scores.get(id, 0.0)) for id in shown}
        for reading, row, ids in _best_passages(readings, [id for id in shown if id in scores]):
            self._split(reading, row, index, {id: accounts[id] for id in ids})
        if match:
            for id in accounts.keys() & match.shares.keys():
                bonus = self._bonus(scores, id, match.shares[id])
                accounts[id].add("(exact match)", "examples" if match.is_example else "name", bonus)
                accounts[id].score += bonus
        return {id: account.columns() for id, account in accounts.items()}

    def _split(
        self, reading: Reading, row: int, index: Index, accounts: dict[int, _Account]
    ) -> None:
        """Note what the words of a passage give those candidates."""
        candidates = [id for id in reading.signalled.candidates[row].tolist() if id >= 0]
        ids, wanted = np.array([*accounts], np.int32), [*map(candidates.index, accounts)]
        signals = reading.signalled.signals[row, : len(candidates)]
        slopes = parts.slopes_of(signals, wanted, self._scorer.reranker)
        words, found = _passage(reading, row)
        query = weighed(found, index.weighing)
        found_parts = parts.own_parts(query, ids, slopes, index, self._shares(index))
        found_parts.append(parts.branch_parts(query, ids, slopes, index))
        if vectors := self._scorer.vectors:
            of_vectors, fingerprints = parts.vector_parts(words, found, ids, slopes, index, vectors)
            found_parts.append(of_vectors)
            for (id, account), keys in zip(accounts.items(), fingerprints, strict=True):
                texts = (self._examples.get((id, key)) for key in keys)
                account.nearest_example = min(filter(None, texts), default=None)

        by_place = _by_place(found_parts, len(ids), len(words.keys))
        by_source, by_word = by_place.sum(axis=2).tolist(), by_place.sum(axis=1).tolist()
        spelt = [word[:LETTERS_SHOWN] for word in words.spelt()[0].split(" ")]
        by_signal = (slopes * signals[wanted]).tolist()
        for place, account in enumerate(accounts.values()):
            account.sources.update(zip(SOURCES, by_source[place], strict=True))
            for word, part in zip(spelt, by_word[place], strict=False):
                account.words[word] += part
            for column, word, source in _NO_WORDS:
                account.add(word, source, by_signal[place][column])

    def _bonus(self, scores: dict[int, float], id: int, share: float) -> float:
        """What an exact match would have to add to a score, to give its confidence."""
        own = [scores[id]] if id in scores else []
        rivals = own if self._snapshot.is_multi_label else scores.values()
        as_sure = math.log(TRUST * share / (1 - TRUST)) + np.logaddexp.reduce([0, *rivals])
        return float(np.logaddexp.reduce([as_sure, *own]) - sum(own))

    def _shares(self, index: Index) -> np.ndarray:
        """The examples' share in each row of the index's weights."""
        uncut = index is not self._scorer.index
        if uncut not in self._examples_shares:
            with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
                size, wanted = self._scorer.reader.size, ["examples_share"]
                rows = load_weights(cursor, size, uncut=uncut, columns=wanted)
            self._examples_shares[uncut] = rows.columns[:, 0]
        return self._examples_shares[uncut]

    @cached_property
    def _examples(self) -> dict[tuple[int, int], str]:
        with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
            rows = scripts.run(cursor, "blend/kept_examples").fetchall()
        return {(id, fingerprint): text for id, fingerprint, text in rows}


def _best_passages(
    readings: Sequence[Reading], ids: list[int]
) -> Iterator[tuple[Reading, int, list[int]]]:
    """Each passage that is the best for some of these categories, with those."""
    best = dict.fromkeys(ids, (-math.inf, 0, 0))
    for number, reading in enumerate(readings):
        candidates = reading.signalled.candidates
        for row, place, which in np.argwhere(candidates[:, :, None] == ids).tolist():
            best[ids[which]] = max(best[ids[which]], (reading.scores[row, place], -number, -row))
    for number, row in {each[1:] for each in best.values()}:
        yield readings[-number], -row, [id for id in ids if best[id][1:] == (number, row)]


def _passage(reading: Reading, row: int) -> tuple[Words, Found]:
    """One of a reading's passages, as if it had been read alone."""
    first, end = reading.words.starts[row : row + 2]
    words = reading.words.taken(np.array([0, end - first]), np.arange(first, end))
    starts, ids, marks, sizes = reading.found
    own = slice(starts[row], starts[row + 1])
    return words, Found(np.array([0, own.stop - own.start]), ids[own], marks[own], sizes[row:][:1])


def _by_place(found: list[Parts], candidates: int, words: int) -> np.ndarray:
    """Candidates by sources by places. A pair's part goes half to each of its words."""
    owners, marks, sources, values = map(np.concatenate, zip(*found, strict=True))
    cells = (owners * len(SOURCES) + sources) * words + (marks >> KIND_BITS)
    halves = np.append(cells, cells - (marks & KIND_MASK == PAIR)), np.tile(values / 2, 2)
    shape = candidates, len(SOURCES), words
    return np.bincount(*halves, math.prod(shape)).reshape(shape)
