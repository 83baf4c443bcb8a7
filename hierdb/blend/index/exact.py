"""Texts that equal an example, a name or an alias, as `sql/blend/exact.sql` finds them."""

from collections import Counter

import numpy as np

from hierdb.blend.spec import CONSTANTS
from hierdb.blend.text.strings import Strings, hash_table, look_up_all
from hierdb.blend.text.words import Lexicon, Words
from hierdb.store.connection import Connection

_TRUST = CONSTANTS["exact_trust"]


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

    def mixed_in(
        self,
        texts: Strings,
        words: Words,
        allowed: np.ndarray,
        candidates: np.ndarray,
        confidences: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Candidates and confidences, with the matches' share as in `blend_confidences`."""
        groups = look_up_all(self._groups, _key(self._lexicon.bags(words)))
        mixed = {}
        for text in groups.nonzero()[0].tolist():
            if shares := self._shares(texts.at(text), int(groups[text]), allowed):
                pairs = zip(candidates[text].tolist(), confidences[text].tolist(), strict=True)
                mixed[text] = sure = {id: (1 - _TRUST) * each for id, each in pairs if id >= 0}
                for category, share in shares.items():
                    sure[category] = sure.get(category, 0) + _TRUST * share
        if (more := max(map(len, mixed.values()), default=0) - candidates.shape[1]) > 0:
            candidates = np.pad(candidates, ((0, 0), (0, more)), constant_values=-1)
            confidences = np.pad(confidences, ((0, 0), (0, more)))
        for text, sure in mixed.items():
            candidates[text, : len(sure)], confidences[text, : len(sure)] = (
                [*sure],
                [*sure.values()],
            )
        return candidates, confidences

    def _shares(self, text: str, group: int, allowed: np.ndarray) -> dict[int, float]:
        fingerprint = self._lexicon.alphabet.fingerprint(text)
        names, examples = weights = Counter[int](), Counter[int]()
        entries = self._entries[self._starts[group - 1] : self._starts[group]].tolist()
        for stored, category, is_example, weight in entries:
            if stored in (fingerprint, 0) and allowed[category]:
                weights[is_example][category] += weight
        if examples and self._multi_label:
            half = max(examples.values()) / 2
            return {category: min(1, weight / half) for category, weight in examples.items()}
        total = (examples or names).total()
        return {category: weight / total for category, weight in (examples or names).items()}


def _key(bags: np.ndarray) -> np.ndarray:
    """A hash table has no key 0, which is the bag of a text without words."""
    return (bags + 2).view(np.uint64)
