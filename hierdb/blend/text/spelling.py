"""Misspelt words to known ones, as `sql/blend/spelling.sql` has it."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from hierdb.blend.spec import CONSTANTS
from hierdb.blend.text.strings import Strings, fed, hash_table, key_of, keys_of, look_up, mixed
from hierdb.blend.text.words import Words, starts_character
from hierdb.jit import inlined, kernel

WORDS, SHORTEST, LONGEST = (
    CONSTANTS[name] for name in ("words_respelt", "shortest_respelt", "letters_read")
)
_ANY, _ZERO, _NINE = map(ord, "?09")


class Speller:
    def __init__(self, spellings: pa.Table) -> None:
        """From the rows of blend_spellings, the best last."""
        self._spellings = spellings

    def respelt(self, words: Words) -> Words:
        """A misspelt word gets another's key and stem, and keeps its letters."""
        if np.count_nonzero(words.stems) == len(words.stems):
            return words
        return Words(*words[:3], *_respelt(words, *self._tables))

    @cached_property
    def _tables(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        words, terms = self._spellings["word"], self._spellings["term"]
        keys, stems = (keys_of(Strings.of(column)) for column in (words, terms))
        stems[terms.is_null().to_numpy()] = 0
        numbers = np.arange(1, len(keys) + 1, dtype=np.uint64)
        patterns = hash_table(*_patterns(Strings.of(words)))
        return hash_table(keys, numbers), patterns, keys, stems


@kernel
def _patterns(words: Strings) -> tuple[np.ndarray, np.ndarray]:
    """The keys of each word with a ? for each letter in turn, and the word's number from 1."""
    data, starts = words
    keys, numbers = np.empty(len(data), np.uint64), np.empty(len(data), np.uint64)
    cuts, made = np.empty(LONGEST + 2, np.int64), 0
    for word in range(len(starts) - 1):
        start, end = starts[word], starts[word + 1]
        for i in range(_cut(data, start, end, cuts)):
            any_letter = mixed(key_of(data, start, cuts[i]), np.uint64(_ANY))
            keys[made], numbers[made] = fed(any_letter, data, cuts[i + 1], end), word + 1
            made += 1
    return keys[:made], numbers[:made]


@kernel
def _respelt(
    words: Words, known: np.ndarray, patterns: np.ndarray, keys: np.ndarray, stems: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    starts, letters, bounds, old_keys, old_stems = words
    new_keys, new_stems, cuts = old_keys.copy(), old_stems.copy(), np.empty(LONGEST + 2, np.int64)
    for text in range(len(starts) - 1):
        for word in range(starts[text], min(starts[text + 1], starts[text] + WORDS)):
            if old_stems[word] or look_up(known, old_keys[word]):
                continue
            size = _cut(letters, bounds[word, 0], bounds[word, 1], cuts)
            best = _nearest(letters, cuts, size, known, patterns) if size >= SHORTEST else 0
            if best:
                new_keys[word], new_stems[word] = keys[best - 1], stems[best - 1]
    return new_keys, new_stems


@inlined
def _nearest(
    letters: np.ndarray, cuts: np.ndarray, size: int, known: np.ndarray, patterns: np.ndarray
) -> int:
    """The greatest number among the words that are one edit away, or 0."""
    best, end = np.uint64(0), cuts[size]
    for i in range(size + 1):
        here, after, beyond = cuts[i], cuts[min(i + 1, size)], cuts[min(i + 2, size)]
        head = key_of(letters, cuts[0], here)
        any_letter = mixed(head, np.uint64(_ANY))
        swapped = fed(fed(head, letters, after, beyond), letters, here, after)
        best = max(
            best,
            look_up(patterns, fed(any_letter, letters, after, end)),
            look_up(patterns, fed(any_letter, letters, here, end)),
            look_up(known, fed(head, letters, after, end)),
            look_up(known, fed(swapped, letters, beyond, end)),
        )
    return int(np.int64(best))


@inlined
def _cut(letters: np.ndarray, start: int, end: int, cuts: np.ndarray) -> int:
    """Write where a word's letters begin, and count them; 0 if it is too long or has a digit."""
    size = 0
    for at in range(start, end):
        if starts_character(letters[at]):
            if size == LONGEST or _ZERO <= letters[at] <= _NINE:
                return 0
            cuts[size] = at
            size += 1
    cuts[size] = end
    return size
