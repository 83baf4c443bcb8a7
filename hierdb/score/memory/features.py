"""A text's features: its stems, pairs of neighbouring stems, and character 4-grams."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hierdb.score.memory.alphabet import LONGEST_SPELLING, spell
from hierdb.score.memory.strings import (
    Strings,
    hash_table,
    inlined,
    kernel,
    key_of,
    keys_of,
    look_up,
    mixed,
    pair_key,
)
from hierdb.store import scripts
from hierdb.store.connection import Connection

KINDS = 3
STEM, PAIR, GRAM = range(KINDS)
# The shape of `_hierdb.grams` and of `_hierdb.word_terms`.
GRAM_LENGTH, GRAM_LETTERS, GRAM_EDGE = 4, 32, ord("_")
SHORTEST_STEM, LONGEST_ENDING_BYTES = 3, 32


class Vocabulary(NamedTuple):
    words: np.ndarray
    """A hash table from each known word to the key of its stem."""
    terms: np.ndarray
    endings: np.ndarray
    words_read: np.ndarray
    """For each kind, how many of a text's first words give features."""
    emphasis: np.ndarray
    """The weight of each position in a text."""


class Found(NamedTuple):
    """Some texts' distinct known features. Text i has those from starts[i] to starts[i + 1]."""

    starts: np.ndarray
    ids: np.ndarray
    kinds: np.ndarray
    emphasis: np.ndarray
    """The weight of the position where each first occurs."""
    words: np.ndarray
    """The number of words read from each text."""


def load_vocabulary(connection: Connection) -> Vocabulary:
    def keys(query: str) -> list[np.ndarray]:
        columns = connection.sql(query).to_arrow_table().columns
        return [keys_of(Strings.of(column)) for column in columns]

    (terms,) = keys("SELECT term FROM _hierdb.terms")
    (endings,) = keys("SELECT ending FROM _hierdb.endings")
    ((words_read, emphasis),) = scripts.run(connection, "blend/reading").fetchall()
    return Vocabulary(
        hash_table(*keys("SELECT word, term FROM _hierdb.words")),
        hash_table(terms, terms),
        hash_table(endings, endings),
        np.array(words_read),
        np.array(emphasis),
    )


def feature_table(features: pa.Table) -> np.ndarray:
    """A hash table from the rows (feature_id, kind, feature) to feature_id + 1."""
    keys = keys_of(Strings.of(features["feature"])) + features["kind"].to_numpy().astype(np.uint64)
    return hash_table(keys, features["feature_id"].to_numpy().astype(np.uint64) + np.uint64(1))


@kernel
def find_features(
    texts: Strings, alphabet: np.ndarray, vocabulary: Vocabulary, features: np.ndarray
) -> Found:
    data, text_starts = texts
    count, words_read = len(text_starts) - 1, vocabulary.words_read
    most = words_read[STEM] + words_read[PAIR] + words_read[GRAM] * GRAM_LETTERS
    longest = np.diff(text_starts).max()
    letters = np.empty(2 * longest + LONGEST_SPELLING, np.uint8)
    bounds = np.empty((words_read.max() + 2, 2), np.int64)
    stems = np.empty(len(bounds), np.uint64)
    keys, positions = np.empty(most, np.uint64), np.empty(most, np.int64)
    values, kind_ends = np.empty(most, np.uint64), np.empty(KINDS, np.int64)
    padded = np.empty((GRAM_LETTERS + 2) * LONGEST_SPELLING, np.uint8)
    cuts = np.empty(GRAM_LETTERS + 3, np.int64)
    # Where a feature was last written, in a small hash table of its own: a repeat is dropped.
    written = np.full(4096, -1, np.int32)

    room = min(count * most, 3 * (text_starts[-1] - text_starts[0]) + 1)
    ids, kinds, emphasis = np.empty(room, np.int32), np.empty(room, np.uint8), np.empty(room)
    starts, words = np.zeros(count + 1, np.int64), np.empty(count, np.int64)
    total = 0
    for text in range(count):
        n = spell(data[text_starts[text] : text_starts[text + 1]], alphabet, letters, bounds)
        words[text] = n
        _find_stems(letters, bounds, n, vocabulary, stems)

        made = 0
        for i in range(min(n, words_read[STEM])):
            keys[made], positions[made] = stems[i] + np.uint64(STEM), i
            made += stems[i] != 0
        kind_ends[STEM] = made
        for i in range(1, min(n, words_read[PAIR])):
            keys[made], positions[made] = pair_key(stems[i - 1], stems[i]) + np.uint64(PAIR), i
            made += stems[i - 1] != 0 and stems[i] != 0
        kind_ends[PAIR] = made
        for i in range(min(n, words_read[GRAM])):
            characters = _pad(letters, bounds[i, 0], bounds[i, 1], padded, cuts)
            for first in range(max(1, characters - GRAM_LENGTH + 1)):
                gram = key_of(padded, cuts[first], cuts[min(first + GRAM_LENGTH, characters)])
                keys[made], positions[made] = gram + np.uint64(GRAM), i
                made += 1
        kind_ends[GRAM] = made

        # A loop of its own, so that the processor can wait for several look-ups at once.
        for i in range(made):
            values[i] = look_up(features, keys[i])
        kind, first = 0, total
        for i in range(made):
            while i >= kind_ends[kind]:
                kind += 1
            if values[i] == 0:
                continue
            feature, place = np.int32(values[i]) - 1, keys[i] & np.uint64(4095)
            while written[place] >= first and ids[written[place]] != feature:
                place = (place + np.uint64(1)) & np.uint64(4095)
            if written[place] < first:
                written[place], ids[total], kinds[total] = total, feature, kind
                emphasis[total] = vocabulary.emphasis[positions[i]]
                total += 1
        starts[text + 1] = total
    return Found(starts, ids[:total], kinds[:total], emphasis[:total], words)


@kernel
def _find_stems(
    letters: np.ndarray, bounds: np.ndarray, count: int, vocabulary: Vocabulary, stems: np.ndarray
) -> None:
    """The key of each word's stem: stored, or the longest that an ending completes, or else 0."""
    words, terms, endings = vocabulary.words, vocabulary.terms, vocabulary.endings
    for i in range(count):
        stems[i] = key_of(letters, bounds[i, 0], bounds[i, 1])
    for i in range(count):
        stems[i] = look_up(words, stems[i])
    for i in range(count):
        if stems[i] != 0:
            continue
        start, end = bounds[i, 0], bounds[i, 1]
        stem, characters = key_of(letters, start, start), 0
        for cut in range(start + 1, end + 1):
            stem = mixed(stem, letters[cut - 1])
            if cut == end or _starts_character(letters[cut]):
                characters += 1
                if (
                    characters >= SHORTEST_STEM
                    and end - cut <= LONGEST_ENDING_BYTES
                    and look_up(endings, key_of(letters, cut, end))
                    and look_up(terms, stem)
                ):
                    stems[i] = stem


@inlined
def _starts_character(byte: int) -> bool:
    return byte & 0xC0 != 0x80


@inlined
def _pad(letters: np.ndarray, start: int, end: int, padded: np.ndarray, cuts: np.ndarray) -> int:
    """Write "_word_" to `padded` and where its characters begin to `cuts`; return how many."""
    padded[0], cuts[0] = GRAM_EDGE, 0
    size = characters = 1
    for at in range(start, end):
        if _starts_character(letters[at]):
            if characters > GRAM_LETTERS:
                break
            cuts[characters] = size
            characters += 1
        padded[size] = letters[at]
        size += 1
    padded[size], cuts[characters], cuts[characters + 1] = GRAM_EDGE, size, size + 1
    return characters + 1
