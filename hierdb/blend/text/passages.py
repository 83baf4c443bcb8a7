"""Which words of a long text are read together, as `sql/blend/passages.sql` has it."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.spec import CONSTANTS, STEM
from hierdb.blend.text.strings import look_up, row_for
from hierdb.jit import kernel

PASSAGE_WORDS = CONSTANTS["words_read"][STEM]
KEYWORDS, TITLE_WORDS, EARLY_WORDS, SHORTEST = (
    CONSTANTS[name] for name in ("keywords_read", "title_words", "early_words", "shortest_passage")
)
EARLY_STEP, LATE_STEP = CONSTANTS["passage_steps"]


class Passages(NamedTuple):
    """Arrays with an entry for each passage."""

    texts: np.ndarray
    numbers: np.ndarray
    """Within its text: 0 is the opening, and the titles follow."""
    firsts: np.ndarray
    """The number of its first word, among those of all the texts."""
    lengths: np.ndarray

    def sliced(self, part: slice) -> Passages:
        return Passages(*(column[part] for column in self))

    def kinds(self) -> np.ndarray:
        """Their places in `passage_penalties`."""
        return 1 + (self.numbers > len(TITLE_WORDS))

    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """The arguments of `Words.taken`."""
        starts = np.append(0, self.lengths.cumsum())
        return starts, np.repeat(self.firsts - starts[:-1], self.lengths) + np.arange(starts[-1])


def further_passages(starts: np.ndarray, texts: np.ndarray) -> Passages:
    """All but the opening, for some long `texts`. `starts` are those of their `Words`."""
    sizes = np.diff(starts)[texts]
    early = np.arange(EARLY_STEP, EARLY_WORDS, EARLY_STEP)
    late = np.arange(EARLY_WORDS, sizes.max(), LATE_STEP)
    places = np.concatenate([[0] * len(TITLE_WORDS), early, late])
    lengths = np.append(TITLE_WORDS, np.full(len(early) + len(late), PASSAGE_WORDS))
    counts = np.searchsorted(places, sizes - SHORTEST)
    numbers = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    texts = np.repeat(texts, counts)
    firsts = starts[texts] + places[numbers]
    return Passages(
        texts, numbers + 1, firsts, lengths[numbers].clip(max=starts[texts + 1] - firsts)
    )


@kernel
def openings(starts: np.ndarray, keys: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, ...]:
    """The arguments of `Words.taken`: each text's first words, and then its keywords."""
    new_starts, words = np.zeros(len(starts), np.int64), np.empty(len(keys), np.int64)
    for text in range(len(starts) - 1):
        first, end, at = starts[text], starts[text + 1], new_starts[text]
        for word in range(first, min(end, first + PASSAGE_WORDS)):
            words[at], at = word, at + 1
        if end - first > PASSAGE_WORDS:
            for place in _keywords(keys[first:end], known):
                words[at], at = first + place, at + 1
        new_starts[text + 1] = at
    return new_starts, words[: new_starts[-1]]


@kernel
def _keywords(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The places of the commonest known words that a text's first words lack."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    counts, late, found = np.zeros((size, 2), np.uint64), np.empty(len(keys), np.int64), 0
    for place in range(len(keys)):
        row = row_for(counts, keys[place])
        if counts[row, 1] == 0 and place >= PASSAGE_WORDS and look_up(known, keys[place]):
            late[found], found = place, found + 1
        counts[row, 0], counts[row, 1] = keys[place], counts[row, 1] + np.uint64(1)
    for i in range(found):
        late[i] -= np.int64(look_up(counts, keys[late[i]])) * len(keys)
    return np.sort(late[:found])[:KEYWORDS] % len(keys)
