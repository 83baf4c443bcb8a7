"""Texts to words and their stems, as `_hierdb.text_words` and `_hierdb.word_terms` have it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hierdb.blend.spec import constants
from hierdb.blend.text.alphabet import Alphabet, Cursors
from hierdb.blend.text.passages import PASSAGE_WORDS, openings
from hierdb.blend.text.strings import Strings, hash_table, key_of, keys_of, look_up, mixed
from hierdb.blend.text.tokeniser import tokenised
from hierdb.jit import inlined, kernel
from hierdb.store import scripts

LONGEST_ENDING_BYTES = 32


class Words(NamedTuple):
    """Text i has the words from starts[i] to starts[i + 1]."""

    starts: np.ndarray
    letters: np.ndarray
    bounds: np.ndarray
    """Word j is letters[bounds[j, 0]:bounds[j, 1]]."""
    keys: np.ndarray
    stems: np.ndarray
    """The key of each word's stem, or 0 if it has none."""

    def taken(self, starts: np.ndarray, words: np.ndarray) -> Words:
        """Other texts, made of these words by their numbers."""
        bounds = self.bounds.take(words, axis=0)
        return Words(starts, self.letters, bounds, self.keys[words], self.stems[words])

    def spelt(self) -> list[str]:
        """Each text's words, with spaces between them."""
        letters = self.letters.data
        return [
            b" ".join(letters[start:end] for start, end in self.bounds[first:last]).decode()
            for first, last in pairwise(self.starts)
        ]


class Lexicon:
    """What a model knows of characters and words."""

    def __init__(self, cursors: Cursors) -> None:
        self.alphabet = Alphabet(cursors)
        with cursors() as cursor:
            reading = scripts.run(cursor, "blend/reading").fetchall()
            ((emphasis, self.shortest_stem, self.multi_label),) = reading
            query = "SELECT word, term, _hierdb.word_hash(word) AS hash FROM _hierdb.words"
            known = cursor.sql(query).to_arrow_table()
            columns = (
                *known.columns[:2],
                cursor.table("_hierdb.terms").select("term").to_arrow_table()["term"],
                cursor.table("_hierdb.endings").to_arrow_table()["ending"],
            )
        words, stems, terms, endings = (keys_of(Strings.of(column)) for column in columns)
        self._hashes = hash_table(words, known["hash"].to_numpy().astype(np.uint64))
        self.constants = constants(self.multi_label)
        self.emphasis = np.array(emphasis)
        """The weight of each place in a text."""
        self.endings = hash_table(endings, endings)
        self._tables = hash_table(words, stems), hash_table(terms, terms), self.endings

    def words(self, texts: Strings) -> Words:
        """Those that are read first."""
        return self.openings(self.all_words(texts))

    def all_words(self, texts: Strings) -> Words:
        starts, letters, bounds = tokenised(self.alphabet, texts)
        stems = _stems(letters, bounds, starts[-1], self.shortest_stem, *self._tables)
        return Words(starts, letters, bounds, *stems)

    def openings(self, whole: Words) -> Words:
        if len(whole.keys) <= PASSAGE_WORDS or np.diff(whole.starts).max() <= PASSAGE_WORDS:
            return whole
        return whole.taken(*openings(whole.starts, whole.keys, self._hashes))

    def bags(self, words: Words) -> np.ndarray:
        """As `_hierdb.bags` has them; -1 for a text with an unknown word, which equals nothing."""
        return _bags(words, self._hashes)


@kernel
def _stems(
    letters: np.ndarray,
    bounds: np.ndarray,
    count: int,
    shortest_stem: int,
    words: np.ndarray,
    terms: np.ndarray,
    endings: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's key, and its stem's: stored, or the longest that an ending completes."""
    keys, stems = np.empty(count, np.uint64), np.empty(count, np.uint64)
    for i in range(count):
        keys[i] = key_of(letters, bounds[i, 0], bounds[i, 1])
    # A loop of its own, so that the processor can wait for several look-ups at once.
    for i in range(count):
        stems[i] = look_up(words, keys[i])
    for i in range(count):
        start, end = bounds[i, 0], bounds[i, 1]
        stem, characters = key_of(letters, start, start), 0
        for cut in range(start + 1, end + 1 if stems[i] == 0 else start):
            stem = mixed(stem, np.uint64(letters[cut - 1]))
            if cut == end or starts_character(letters[cut]):
                characters += 1
                if (
                    characters >= shortest_stem
                    and is_ending(endings, letters, cut, end)
                    and look_up(terms, stem)
                ):
                    stems[i] = stem
    return keys, stems


@kernel
def _bags(words: Words, hashes: np.ndarray) -> np.ndarray:
    starts, _, bounds, keys, _ = words
    bags = np.zeros(len(starts) - 1, np.int64)
    for text in range(len(bags)):
        for i in range(starts[text], min(starts[text + 1], starts[text] + PASSAGE_WORDS)):
            if is_character_pair(bounds, starts[text], i):
                continue
            hashed = look_up(hashes, keys[i])
            if hashed == 0:
                bags[text] = -1
                break
            bags[text] += np.int64(hashed)
    return bags


@inlined
def is_ending(endings: np.ndarray, letters: np.ndarray, start: int, end: int) -> bool:
    return (
        end - start <= LONGEST_ENDING_BYTES and look_up(endings, key_of(letters, start, end)) != 0
    )


@inlined
def is_character_pair(bounds: np.ndarray, first: int, word: int) -> bool:
    """In a text whose words begin at `first`. A pair starts where the word before it does."""
    return word > first and bounds[word, 0] == bounds[word - 1, 0]


@inlined
def starts_character(byte: int) -> bool:
    return byte & 0xC0 != 0x80
