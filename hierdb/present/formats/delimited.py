"""CSV and TSV, with quotes only around the cells that need them, and no formula."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

from hierdb.present.formats.cells import Page, Spelling, Target, as_text, values
from hierdb.present.formats.lines import spell_lines
from hierdb.read.formulas import MAY_NEED_GUARD, guard


def _write(pages: Iterable[Page], target: Target, delimiter: str, splitters: str) -> None:
    needs_quotes = f'["\r\n{splitters}]'
    find_special = re.compile(needs_quotes).search

    def cell(value: Any) -> str:
        text = as_text(value)
        if not target.raw_cells and not isinstance(value, float):  # -inf is a number too
            text = guard(text)
        return '"' + text.replace('"', '""') + '"' if find_special(text) else text

    spelling = Spelling(cell, f"{needs_quotes}|{MAY_NEED_GUARD}")
    for number, page in enumerate(pages):
        if number == 0:
            target.write(delimiter.join(map(cell, page.names)) + "\n")
        if len(page.names) == 1:  # readers would skip an empty cell as a blank line
            page = Page(page.names, [values(page.columns[0])])
            spelling = spelling._replace(cell=lambda value: cell(value) or '""')
        joints = ["", *[delimiter] * (len(page.names) - 1), "\n"]
        target.stream.write(spell_lines(page, spelling, joints))


# Some spreadsheets split a CSV file at all three.
write_csv = partial(_write, delimiter=",", splitters=",;\t")
write_tsv = partial(_write, delimiter="\t", splitters="\t")
