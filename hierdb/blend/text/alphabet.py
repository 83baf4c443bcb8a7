"""What a model makes of each character, learned by asking its own SQL a page at a time."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

import numpy as np

from hierdb.store import scripts
from hierdb.store.connection import Connection

Cursors = Callable[[], AbstractContextManager[Connection]]

CODE_POINTS = 0x110000
PAGE = 256
# A character's entry holds its role, whether it needs `composed` first, the length of its spelling
# in bytes, and from bit 8 on those bytes. 0 is a character that has not been met yet.
BREAK, LETTER, UNSPACED, SYMBOL = 1, 2, 3, 0
ROLE_MASK, COMPOSES, LENGTH_SHIFT, UNMET, BYTES_SHIFT = 3, 4, 3, 128, 8
LONGEST_SPELLING = 4


class Alphabet:
    def __init__(self, cursors: Cursors) -> None:
        self.entries = np.zeros(CODE_POINTS, np.int64)
        self._compatible: dict[int, str] = {}
        self._plain: dict[int, str] = {}
        self._cursors = cursors
        self._lock = threading.Lock()
        with cursors() as cursor:
            macros = "word_symbols", "long_runs", "compatibility_characters"
            query = "SELECT " + ", ".join(f"_hierdb.{name}()" for name in macros)
            ((self._symbols, self._long_runs, mapped),) = cursor.execute(query).fetchall()
        self._mapped = re.compile(f"[^\\0-\\x9f](?<={mapped})")  # which skips ASCII quickly
        self.learn([0])

    def composed(self, text: str) -> str:
        """The first steps of `_hierdb.normalised`, after which each character stands alone."""
        if text.isascii():
            return text
        text = self._mapped.sub(lambda found: self._met(found[0]).translate(self._compatible), text)
        text = text.replace("\0", " ")
        if len(text) >= self._long_runs["from_length"]:
            text = re.sub(self._long_runs["pattern"], "\\1\N{COMBINING GRAPHEME JOINER}", text)
        return unicodedata.normalize("NFC", text)

    def fingerprint(self, text: str) -> int:
        """As `_hierdb.fingerprints` has it."""
        words = self._met(self.composed(text)).translate(self._plain).split(" ")
        digest = hashlib.md5(" ".join(filter(None, words)).encode(), usedforsecurity=False)
        return int.from_bytes(digest.digest()[8:], "little")

    def learn(self, pages: Iterable[int]) -> None:
        with self._lock, self._cursors() as cursor:
            probes = scripts.run(cursor, "text/characters", pages=list(pages), page=PAGE).fetchall()
        for code, _, compatible, plain in probes:
            for table, spelling in ((self._compatible, compatible), (self._plain, plain)):
                if spelling != chr(code):
                    table[code] = spelling
        # Last, because other threads take an entry to mean that its page is known.
        self.entries[[code for code, *_ in probes]] = [
            self._entry(chr(code), words, compatible) for code, words, compatible, _ in probes
        ]

    def _met(self, text: str) -> str:
        if not text.isascii():
            pages = {ord(character) // PAGE for character in set(text)}
            if unmet := [page for page in pages if not self.entries[page * PAGE + PAGE - 1]]:
                self.learn(unmet)
        return text

    def _entry(self, character: str, words: list[str], compatible: str) -> int:
        """From the words that SQL found in the character between two zeros."""
        role, spelling = BREAK, ""
        if character in self._symbols:
            role, spelling = SYMBOL, character
        elif len(words) == 1:
            role, spelling = LETTER, words[0][1:-1]
        elif len(words) == 3:
            role, spelling = UNSPACED, words[1]
        # Full-width letters, wide commas and the like are common, and need no second reading.
        is_simple = compatible.isascii() and (len(compatible) == 1 or not compatible.strip(" .!?"))
        is_simple &= compatible not in self._symbols
        composes = (
            unicodedata.category(character).startswith("M")
            or "\u1100" <= character <= "\u11ff"  # the parts of Hangul syllables
            or not unicodedata.is_normalized("NFC", character)
            or (compatible != character and not is_simple)
        )
        encoded = spelling.encode()[:LONGEST_SPELLING]  # only what `composed` replaces is longer
        packed = int.from_bytes(encoded, "little") << BYTES_SHIFT | len(encoded) << LENGTH_SHIFT
        return packed | role | COMPOSES * composes
