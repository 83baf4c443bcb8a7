"""A text's features: its stems, pairs of neighbouring stems, and character 4-grams."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.blend.spec import CONSTANTS, GRAM, PAIR, STEM, constants
from hierdb.blend.text.alphabet import LONGEST_SPELLING
from hierdb.blend.text.passages import KEYWORDS
from hierdb.blend.text.strings import (
    Strings,
    hash_table,
    key_of,
    keys_of,
    look_up,
    mixed,
    pair_key,
)
from hierdb.blend.text.words import Lexicon, Words, starts_character
from hierdb.jit import inlined, kernel

KIND_BITS, KIND_MASK = 2, 3
GRAM_EDGE = ord("_")
GRAM_LENGTH, GRAM_LETTERS, SHORTEST_PIECE, LONGEST_PIECE = (
    CONSTANTS[name] for name in ("gram_length", "letters_read", "shortest_piece", "longest_piece")
)
_STEMS, _PAIRS, _WITHIN = constants(multi_label=True)["words_read"]
MOST_FEATURES = 2 ** (_STEMS + KEYWORDS + _PAIRS + 2 * GRAM_LETTERS * _WITHIN).bit_length()
"""A power of two above what one text can have."""


class Found(NamedTuple):
    """Some texts' distinct known features. Text i has those from starts[i] to starts[i + 1]."""

    starts: np.ndarray
    ids: np.ndarray
    marks: np.ndarray
    """The place where each first occurs, shifted left by KIND_BITS, plus its kind."""
    words: np.ndarray
    """The number of words read from each text."""

    def sliced(self, part: slice) -> Found:
        starts = self.starts[part.start : part.stop + 1]
        return Found(starts, self.ids, self.marks, self.words[part])


class Reader:
    """Turns texts' words into the ids of a table with the rows (feature_id, kind, feature)."""

    def __init__(self, lexicon: Lexicon, features: pa.Table, pieces: pa.ChunkedArray) -> None:
        """`pieces` are the stems to look for inside other words."""
        self.lexicon, self._words_read = lexicon, tuple(lexicon.constants["words_read"])
        ids, kinds = (
            features[name].to_numpy().astype(np.uint64) for name in ("feature_id", "kind")
        )
        keys = keys_of(Strings.of(features["feature"]))
        self._table = hash_table(keys + kinds, ids + 1)
        common = keys_of(Strings.of(pieces))
        self._common = hash_table(common, common)
        self.size = int(ids.max(initial=0)) + 1

    def find(self, words: Words) -> Found:
        """Of openings or other passages, never of whole texts."""
        return Found(*_find(words, self._words_read, self._table, self._common))


@kernel
def _find(
    words: Words, read: tuple[int, int, int], table: np.ndarray, common: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The fields of `Found`: a kernel is slow to return a named tuple."""
    word_starts, letters, bounds, _, stems = words
    count, room = len(word_starts) - 1, 0
    for i in range(len(stems)):
        room += 2 + 2 * min(bounds[i, 1] - bounds[i, 0], GRAM_LETTERS)
    keys, marks = np.empty(room, np.uint64), np.empty(room, np.uint16)
    starts, lengths = np.zeros(count + 1, np.int64), np.zeros(count, np.int64)
    padded = np.empty((GRAM_LETTERS + 2) * LONGEST_SPELLING, np.uint8)
    cuts = np.zeros(GRAM_LETTERS + 3, np.int64)
    made = np.uint64(0)
    for text in range(count):
        first = word_starts[text]
        lengths[text] = word_starts[text + 1] - first
        for place in range(lengths[text]):
            keys[made] = stems[first + place] + np.uint64(STEM)
            marks[made] = place << KIND_BITS | STEM
            made += np.uint64(stems[first + place] != 0)
            if place >= read[GRAM] or look_up(common, stems[first + place]):
                continue
            size = _pad(letters, bounds[first + place, 0], bounds[first + place, 1], padded, cuts)
            reached = 0
            for start in range(1, size - SHORTEST_PIECE):
                key, end = _longest_piece(padded, cuts, start, size - 1, common)
                keys[made], marks[made] = key + np.uint64(STEM), place << KIND_BITS | STEM
                made += np.uint64(end > reached)
                reached = max(reached, end)
        for place in range(1, min(lengths[text], read[PAIR])):
            previous, this = stems[first + place - 1], stems[first + place]
            keys[made] = pair_key(previous, this) + np.uint64(PAIR)
            marks[made] = place << KIND_BITS | PAIR
            made += np.uint64(previous != 0 and this != 0)
        for place in range(min(lengths[text], read[GRAM])):
            size = _pad(letters, bounds[first + place, 0], bounds[first + place, 1], padded, cuts)
            for at in range(max(1, size - GRAM_LENGTH + 1)):
                gram = key_of(padded, cuts[at], cuts[min(at + GRAM_LENGTH, size)])
                keys[made], marks[made] = gram + np.uint64(GRAM), place << KIND_BITS | GRAM
                made += np.uint64(1)
        starts[text + 1] = made

    ids = np.empty(room, np.int32)
    for i in range(made):
        ids[i] = np.int64(look_up(table, keys[i])) - 1
    slots = 4096
    for text in range(count):
        while slots < 2 * (starts[text + 1] - starts[text]):
            slots *= 2
    total = _keep_distinct(starts, ids, marks, np.zeros(slots, np.int32))
    return starts, ids[:total], marks[:total], lengths


@inlined
def _longest_piece(
    padded: np.ndarray, cuts: np.ndarray, start: int, last: int, common: np.ndarray
) -> tuple[np.uint64, int]:
    """The key of the longest common stem from character `start` on, and its end, or else 0."""
    key = longest = key_of(padded, cuts[start], cuts[start + SHORTEST_PIECE - 1])
    found = 0
    for end in range(start + SHORTEST_PIECE, min(start + LONGEST_PIECE, last) + 1):
        for at in range(np.uint64(cuts[end - 1]), np.uint64(cuts[end])):
            key = mixed(key, np.uint64(padded[at]))
        if look_up(common, key):
            longest, found = key, end
    return longest, found


@inlined
def _keep_distinct(
    starts: np.ndarray, ids: np.ndarray, marks: np.ndarray, written: np.ndarray
) -> int:
    """Drop unknown features and each text's repeats, in place. Returns how many are left."""
    # `written` is a small hash table: 1 + where a feature was last written.
    mask = np.uint64(len(written) - 1)
    total = start = 0
    for text in range(len(starts) - 1):
        first = total
        for i in range(np.uint64(start), np.uint64(starts[text + 1])):
            row = np.uint64(ids[i] * 40503 >> 7) & mask
            while written[row] > first and ids[written[row] - 1] != ids[i]:
                row = (row + np.uint64(1)) & mask
            if written[row] <= first and ids[i] >= 0:
                ids[total], marks[total] = ids[i], marks[i]
                written[row] = total = total + 1
        start, starts[text + 1] = starts[text + 1], total
    return total


@inlined
def _pad(letters: np.ndarray, start: int, end: int, padded: np.ndarray, cuts: np.ndarray) -> int:
    """Write "_word_" to `padded` and where its characters begin to `cuts`; return how many."""
    padded[0] = GRAM_EDGE
    size = characters = 1
    for at in range(np.uint64(start), np.uint64(end)):
        if starts_character(letters[at]):
            if characters > GRAM_LETTERS:
                break
            cuts[characters] = size
            characters += 1
        padded[size] = letters[at]
        size += 1
    padded[size], cuts[characters], cuts[characters + 1] = GRAM_EDGE, size, size + 1
    return characters + 1
