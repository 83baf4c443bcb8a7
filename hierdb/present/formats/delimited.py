"""CSV and TSV, with quotes only around the cells that need them."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from hierdb.present.formats.cells import Page, Target, as_text, values
from hierdb.present.formats.lines import Spelling, spell_lines

_FORMULA_START = r"^[\t\r]|^\s*[=+@-]"
_NEGATIVE_NUMBER = re.compile(r"-[0-9][0-9.,]*([eE][+-]?[0-9]+)?")


def _write(pages: Iterable[Page], target: Target, delimiter: str) -> None:
    needs_quotes = f'["\r\n{delimiter}]'
    if target.spreadsheet_safe:
        needs_quotes += "|;"  # the delimiter of spreadsheets in much of Europe
    find_special = re.compile(needs_quotes).search

    def cell(value: Any) -> str:
        text = as_text(value)
        if target.spreadsheet_safe and isinstance(value, str | bytes):
            is_formula = re.match(_FORMULA_START, text) and not _NEGATIVE_NUMBER.fullmatch(text)
            text = "'" + text if is_formula else text
        return '"' + text.replace('"', '""') + '"' if find_special(text) else text

    spelling = Spelling(cell, needs_quotes + ("|" + _FORMULA_START) * target.spreadsheet_safe)
    for number, page in enumerate(pages):
        if number == 0:
            header = delimiter.join(map(cell, page.names))
            target.write("\ufeff" * target.spreadsheet_safe + header + "\n")
        if len(page.names) == 1:  # readers would skip an empty cell as a blank line
            page = Page(page.names, [values(page.columns[0])])
            spelling = spelling._replace(cell=lambda value: cell(value) or '""')
        joints = ["", *[delimiter] * (len(page.names) - 1), "\n"]
        target.stream.write(spell_lines(page, spelling, joints))


write_csv = partial(_write, delimiter=",")
write_tsv = partial(_write, delimiter="\t")
