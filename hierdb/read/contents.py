"""What a column's cells look like: codes, words or whole paths."""

import re
from collections.abc import Iterable, Sequence

from hierdb.paths import SEPARATOR

ROMAN = re.compile(r"[IVXL]{1,6}")
_CODE = re.compile(r"(?=.*\d)(?!.*[^\W\d]{7})\w+(?:(?:[._:/\u2013-]|(?<=\d) (?=\d))\w+)*\.?")
_LAST_LEVEL = re.compile(r"\s*(?:::|->|[>/|\\»›→]+)[^>/|\\»›→:]*$")


def is_code(cell: str) -> bool:
    """As 0111, A00.0, 31-33 or IAB1-2; or a section's letter or numeral."""
    is_section = len(cell) <= 2 and cell.isascii() and cell.isupper()
    return len(cell) <= 40 and bool(is_section or ROMAN.fullmatch(cell) or _CODE.fullmatch(cell))


def share(tests: Iterable[object]) -> float:
    results = list(map(bool, tests))
    return sum(results) / max(1, len(results))


def holds_codes(cells: Sequence[str]) -> bool:
    """A list may end in a few notes."""
    return share(is_code(re.split(r"[|;]", cell)[0].strip()) for cell in cells if cell) >= 0.75


def holds_words(cells: Sequence[str]) -> bool:
    are_words = (re.search(r"[^\W\d_]", cell) and "://" not in cell for cell in cells if cell)
    return share(are_words) > 0.5 and not holds_codes(cells)


def holds_paths(cells: Sequence[str]) -> bool:
    """Many have the usual separator, or are another cell and one more level."""
    filled = set(filter(None, cells))
    shortened = ((cell, _LAST_LEVEL.sub("", cell[-2000:])) for cell in filled)
    return share(SEPARATOR in cell or cell != up in filled for cell, up in shortened) >= 0.3
