"""Spells each row of a page as one line of text."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hierdb.present.formats.cells import Page


class Spelling(NamedTuple):
    """How a format spells a cell, and which cells are plain enough for Arrow to spell."""

    cell: Callable[[Any], str]
    special: str  # a pattern that finds each string which needs more than `quote` around it
    quote: str = ""


def spell_lines(page: Page, spelling: Spelling, joints: Sequence[str]) -> bytes:
    """The cells of each row between the `joints`, of which there is one more than columns."""
    if not page.size:
        return b""
    if not isinstance(page.columns[0], list):
        from hierdb.present.formats import vectorised

        return vectorised.spell_lines(page, spelling, joints)
    pieces = []
    for row in zip(*page.columns, strict=True):
        pieces += [joint + spelling.cell(value) for joint, value in zip(joints, row, strict=False)]
        pieces.append(joints[-1])
    return "".join(pieces).encode(errors="backslashreplace")
