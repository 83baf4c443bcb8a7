"""Finds a table's header among its first rows. Only a title above it is ever passed over."""

import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import median_low

from hierdb.errors import InputError, UsageError
from hierdb.read.columns import count_wanted
from hierdb.read.contents import ROMAN, is_code
from hierdb.read.rows import Request

SEARCHED_ROWS = 30
Row = Sequence[str]


def rows_to_search(request: Request) -> int:
    asked = request.layout.header_row
    if not (asked is None or (isinstance(asked, int) and asked >= 0)):
        raise UsageError(f"header_row must be a whole number, 0 or more, not {asked!r}.")
    return SEARCHED_ROWS + (asked or 0)


def find_header(
    rows: Mapping[int, Row], request: Request, name: str
) -> tuple[int, list[str] | None]:
    """From rows by their numbers: the last before the data, and the header if there is one."""
    if (asked := request.layout.header_row) is not None:
        if asked and not _width(rows.get(asked, ())):
            raise InputError(f"{name}: row {asked} is empty, so it cannot be the header.")
        return asked, list(rows[asked]) if asked else None
    filled = {n: [cell.strip() for cell in row] for n, row in rows.items() if _width(row)}
    if not filled:
        return 0, []
    for number in sorted(filled, key=lambda n: -count_wanted(filled[n], request)):
        if not (wanted := count_wanted(filled[number], request)):
            break
        if _follows_a_title(number, filled):
            if wanted > 1 or request.purpose != "taxonomy" or not _is_data(number, filled):
                return number, list(rows[number])
        elif wanted > 1:  # one cell may read "text" by chance
            raise InputError(
                f"{name}: row {number} looks like the header, but the rows above it look like "
                f"data. Move it to the top, or leave them out with --header-row {number}."
            )
    usual = median_low(map(_width, filled.values()))
    wide = (n for n, row in filled.items() if _width(row) >= usual and not is_gap_or_note(row))
    full = next(wide, min(filled))
    starts_as_data = any(_is_data(n, filled, cells=1) for n in filled if n < full)
    if _follows_a_title(full, filled) and not (starts_as_data or _is_data(full, filled)):
        return full, list(rows[full])
    first = next(
        n for n, row in filled.items() if n == full or not _is_plain_title(row, n + 1 in filled)
    )
    if request.purpose == "taxonomy" and any(_is_data(n, filled) for n in (first, full)):
        return first - 1, None
    return first, list(rows[first])


def numbered_columns(rows: Iterable[Row]) -> list[str]:
    return [str(number + 1) for number in range(max(map(len, rows), default=1))]


def is_gap_or_note(cells: Row) -> bool:
    """Whether a row is of the kind that stands just above a header."""
    return bool(re.match(r"$|#(?!.*\t)(?:\s|#)|sep=", "\t".join(cells).strip()))


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_plain_title(row: Row, has_row_below: bool) -> bool:
    return is_gap_or_note(row) or (_width(row) == 1 and not has_row_below)


def _follows_a_title(number: int, filled: dict[int, list[str]]) -> bool:
    """A title is narrower than the header, is a note such as "Exported:", or stands apart."""
    above, width = [row for n, row in filled.items() if n < number], _width(filled[number])
    wide = [r for r in above if not (_width(r) < width or is_gap_or_note(r) or r[0].endswith(":"))]
    return not wide or (len(wide) == width == 1 and number - 1 not in filled)


def _is_data(number: int, filled: dict[int, list[str]], cells: int | None = None) -> bool:
    """Whether any of its first `cells` comes again below, or is a code like its column's."""
    row = filled[number]
    below = [other for n, other in filled.items() if n > number and other != row]
    firsts = {other[0] for other in below} - {""}
    for place, cell in [each for each in enumerate(row) if each[1]][:cells]:
        column = {other[place] for other in below if place < len(other)} - {""}
        shapes = {_shape(each) for each in column if is_code(each)}
        is_section = shapes and (len(cell) == 1 or ROMAN.fullmatch(cell))
        if cell in column | firsts or (is_code(cell) and (is_section or _shape(cell) in shapes)):
            return True
    return False


def _shape(code: str) -> str:
    """A00.1 and B7 are alike, but ICD10 is not."""
    return re.sub(r"\d.*", "9", re.sub(r"[^\W\d]", "A", code))
