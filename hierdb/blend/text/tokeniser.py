"""Texts to words, one character at a time, as `_hierdb.text_words` has it."""

import numpy as np
import pyarrow as pa

from hierdb.blend.text.alphabet import (
    BREAK,
    BYTES_SHIFT,
    CODE_POINTS,
    COMPOSES,
    LENGTH_SHIFT,
    LETTER,
    LONGEST_SPELLING,
    PAGE,
    ROLE_MASK,
    SYMBOL,
    UNMET,
    UNSPACED,
    Alphabet,
)
from hierdb.blend.text.strings import Strings
from hierdb.jit import inlined, kernel

_PLUS = ord("+")


def tokenised(alphabet: Alphabet, texts: Strings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first three fields of `Words`."""
    composed, unmet = False, np.zeros(CODE_POINTS // PAGE, np.bool_)
    while True:
        size = int(texts.starts[-1] - texts.starts[0])
        letters = np.empty((size + 1) * LONGEST_SPELLING, np.uint8)
        bounds = np.empty((size + 1, 2), np.int64)
        starts, flags, by_text = _split(texts, alphabet.entries, letters, bounds, unmet)
        if flags & UNMET:
            alphabet.learn(np.flatnonzero(unmet).tolist())
        elif flags & COMPOSES and not composed:
            strings = texts.arrow().to_pylist()
            for text in np.flatnonzero(by_text & COMPOSES):
                strings[text] = alphabet.composed(strings[text])
            texts, composed = Strings.of(pa.array(strings)), True
        else:
            return starts, letters, bounds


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
def _split(
    texts: Strings,
    entries: np.ndarray,
    letters: np.ndarray,
    bounds: np.ndarray,
    unmet: np.ndarray,
) -> tuple[np.ndarray, int, np.ndarray]:
    """Returns where each text's words start, and the flags of all and of each text, or-ed.

    A character that has not been met marks its page in `unmet`, and sets the flag UNMET.
    """
    data, text_starts = texts
    starts = np.zeros(len(text_starts), np.int64)
    by_text = np.zeros(len(text_starts) - 1, np.uint8)
    words = end = all_flags = 0
    for text in range(len(text_starts) - 1):
        at, start, last_unspaced = text_starts[text], end, -1
        flags = symbols = 0  # `symbols` counts those that end the word so far
        while at < text_starts[text + 1]:
            code, at = _decode(data, at)
            entry = entries[np.uint64(code)]
            if entry == 0:
                unmet[code // PAGE], entry = True, UNMET | LETTER
            flags |= entry
            role, length = entry & ROLE_MASK, entry >> LENGTH_SHIFT & 7
            ends_word = role != LETTER
            if role == SYMBOL:
                if end > start:
                    letters[np.uint64(end)] = code
                    end, symbols = end + 1, symbols + 1
                    ends_word = symbols == 2 and code == letters[end - 2] == _PLUS
                role, length = BREAK, 0
            elif symbols and length and role == LETTER:
                end, ends_word = end - symbols, True
            if ends_word and end > start:
                bounds[words, 0], bounds[words, 1] = start, end
                words, start, symbols = words + 1, end, 0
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
        starts[text + 1] = words
        by_text[text], all_flags = flags & 0xFF, all_flags | flags
    return starts, all_flags, by_text
