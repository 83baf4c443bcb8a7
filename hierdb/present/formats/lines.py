"""Spells each row of a page as one line of text."""

from collections.abc import Sequence

from hierdb.present.formats.cells import Page, Spelling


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
