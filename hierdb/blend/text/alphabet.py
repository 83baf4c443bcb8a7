"""Text to words, one character at a time, by asking the model's own SQL about each character."""

import threading
import unicodedata
from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
import pyarrow as pa

from hierdb.blend.text.strings import Strings
from hierdb.jit import inlined, kernel
from hierdb.store import scripts
from hierdb.store.connection import Connection

Cursors = Callable[[], AbstractContextManager[Connection]]

CODE_POINTS = 0x110000
PAGE = 256
# A character's entry holds its role, whether it may compose with a neighbour, the length of its
# spelling in bytes, and from bit 8 on those bytes. 0 is a character that has not been met yet.
BREAK, LETTER, UNSPACED = 1, 2, 3
ROLE_MASK, COMPOSES, LENGTH_SHIFT, UNMET, BYTES_SHIFT = 3, 4, 3, 128, 8
LONGEST_SPELLING = 4


class Alphabet:
    def __init__(self, cursors: Cursors) -> None:
        self._entries = np.zeros(CODE_POINTS, np.int64)
        self._cursors = cursors
        self._lock = threading.Lock()
        self._learn([0])

    def spelled(self, texts: Strings, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first `most` words of each text, as the first three fields of `Words`."""
        normalised, unmet = False, np.zeros(CODE_POINTS // PAGE, np.bool_)
        while True:
            size = int(texts.starts[-1] - texts.starts[0])
            letters = np.empty(2 * size + LONGEST_SPELLING, np.uint8)
            bounds = np.empty((min(size, texts.size * most) + 4, 2), np.int64)
            starts, flags = _spell(texts, self._entries, most, letters, bounds, unmet)
            if flags & UNMET:
                self._learn(np.flatnonzero(unmet).tolist())
            elif flags & COMPOSES and not normalised:
                composed = [
                    unicodedata.normalize("NFC", each) for each in texts.arrow().to_pylist()
                ]
                texts, normalised = Strings.of(pa.array(composed)), True
            else:
                return starts, letters, bounds

    def _learn(self, pages: list[int]) -> None:
        with self._lock, self._cursors() as cursor:
            probes = scripts.run(cursor, "text/characters", pages=pages, page=PAGE).fetchall()
        self._entries[[code for code, _ in probes]] = [_entry(chr(c), words) for c, words in probes]


def _entry(character: str, words: list[str]) -> int:
    """From the words that SQL found in the character between two zeros."""
    role, spelling = BREAK, ""
    if len(words) == 1:
        role, spelling = LETTER, words[0][1:-1]
    elif len(words) == 3:
        role, spelling = UNSPACED, words[1]
    composes = (
        unicodedata.category(character).startswith("M")
        or "\u1100" <= character <= "\u11ff"  # the parts of Hangul syllables
        or not unicodedata.is_normalized("NFC", character)
    )
    encoded = spelling.encode()[:LONGEST_SPELLING]  # only what NFC replaces is longer
    packed = int.from_bytes(encoded, "little") << BYTES_SHIFT | len(encoded) << LENGTH_SHIFT
    return packed | role | COMPOSES * composes


@inlined
def _decode(data: np.ndarray, at: int) -> tuple[np.int64, int]:
    """The code point at a place in valid UTF-8, and the place after it."""
    code = np.int64(data[np.uint64(at)])
    if code < 0x80:
        return code, at + 1
    length = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> length
    for i in range(at + 1, at + length):
        code = code << 6 | data[np.uint64(i)] & 0x3F
    return code, at + length


@kernel
def _spell(
    texts: Strings,
    entries: np.ndarray,
    most: int,
    letters: np.ndarray,
    bounds: np.ndarray,
    unmet: np.ndarray,
) -> tuple[np.ndarray, int]:
    """Returns where each text's words start, and the flags of the characters read, or-ed.

    A character that has not been met marks its page in `unmet`, and sets the flag UNMET.
    """
    data, text_starts = texts
    starts = np.zeros(len(text_starts), np.int64)
    words = end = flags = 0
    for text in range(len(text_starts) - 1):
        at, start, last_unspaced, limit = text_starts[text], end, -1, words + most
        # It reads on past the last word, to which the next character may be an accent.
        while at < text_starts[text + 1] and words <= limit:
            code, at = _decode(data, at)
            entry = entries[np.uint64(code)]
            if entry == 0:
                unmet[code // PAGE], entry = True, UNMET | LETTER
            flags |= entry
            role, length = entry & ROLE_MASK, entry >> LENGTH_SHIFT & 7
            if role != LETTER and end > start:
                bounds[words, 0], bounds[words, 1] = start, end
                words, start = words + 1, end
            for i in range(LONGEST_SPELLING):
                letters[np.uint64(end + i)] = entry >> BYTES_SHIFT + 8 * i & 0xFF
            end += length
            if role == UNSPACED:
                if last_unspaced >= 0:
                    bounds[words, 0], bounds[words, 1] = last_unspaced, end
                    words += 1
                bounds[words, 0], bounds[words, 1] = start, end
                words, last_unspaced, start = words + 1, start, end
            elif role == BREAK or length:
                last_unspaced = -1
        if end > start:
            bounds[words, 0], bounds[words, 1] = start, end
            words += 1
        starts[text + 1] = words = min(words, limit)
    return starts, flags
