"""Texts that equal an example, a name or an alias, as `sql/blend/exact.sql` finds them."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.spec import CONSTANTS
from hierdb.blend.text.strings import Strings, hash_table, look_up_all
from hierdb.blend.text.words import Lexicon, Words
from hierdb.store.connection import Connection

TRUST = CONSTANTS["exact_trust"]


class Match(NamedTuple):
    shares: dict[int, float]
    """By category."""
    is_example: bool


class ExactMatches:
    def __init__(self, connection: Connection, lexicon: Lexicon, *, multi_label: bool) -> None:
        self._lexicon, self._multi_label = lexicon, multi_label
        columns = "bag, coalesce(fingerprint, 0) AS fingerprint, category_id, is_example, weight"
        rows = connection.sql(f"SELECT {columns} FROM _hierdb.blend_exact").fetchnumpy()
        order = np.argsort(rows["bag"], kind="stable")
        bags = rows.pop("bag")[order]
        self._entries = np.rec.fromarrays([column[order] for column in rows.values()]).view(
            np.ndarray
        )
        firsts = np.flatnonzero(np.diff(bags, prepend=-1))
        self._starts = np.append(firsts, len(bags))
        self._groups = hash_table(
            _key(bags[firsts]), np.arange(1, len(firsts) + 1, dtype=np.uint64)
        )

    def matches(self, texts: Strings, words: Words, allowed: np.ndarray) -> dict[int, Match]:
        """For those of the texts that have any, by their number."""
        groups = look_up_all(self._groups, _key(self._lexicon.bags(words)))
        return {
            text: match
            for text in groups.nonzero()[0].tolist()
            if (match := self._match(texts.at(text), int(groups[text]), allowed)).shares
        }

    def _match(self, text: str, group: int, allowed: np.ndarray) -> Match:
        fingerprint = self._lexicon.alphabet.fingerprint(text)
        names: dict[int, float] = {}
        examples: dict[int, float] = {}
        entries = self._entries[self._starts[group - 1] : self._starts[group]].tolist()
        for stored, category, is_example, weight in entries:
            if stored in (fingerprint, 0) and allowed[category]:
                weights = examples if is_example else names
                weights[category] = weights.get(category, 0) + weight
        weights = examples or names
        whole = (
            max(weights.values()) / 2 if examples and self._multi_label else sum(weights.values())
        )
        return Match({id: min(1, weight / whole) for id, weight in weights.items()}, bool(examples))


def mixed_in(
    matches: dict[int, Match], candidates: np.ndarray, confidences: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Candidates and confidences, with the matches' share as in `blend_confidences`."""
    for text, (shares, _) in matches.items():
        ids = [id for id in candidates[text].tolist() if id >= 0]
        ids += [id for id in shares if id not in ids]
        if (more := len(ids) - candidates.shape[1]) > 0:
            candidates = np.pad(candidates, ((0, 0), (0, more)), constant_values=-1)
            confidences = np.pad(confidences, ((0, 0), (0, more)))
        confidences[text] *= 1 - TRUST
        for id, share in shares.items():
            candidates[text, ids.index(id)] = id
            confidences[text, ids.index(id)] += TRUST * share
    return candidates, confidences


def _key(bags: np.ndarray) -> np.ndarray:
    """A hash table has no key 0, which is the bag of a text without words."""
    return (bags + 2).view(np.uint64)
