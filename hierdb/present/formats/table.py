"""Aligned columns for people. Nothing is ever cut, and only a terminal makes cells wrap."""

import io
import shutil
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from hierdb.present.formats.cells import Page, Target, as_text, escape_controls, values

GAP = "  "
WIDEST_PADDING = 200  # one long text must not pad all the other rows to its length
MOST_WRAPPED_ROWS = 1_000  # rich lays out only a few thousand rows a second


def write(pages: Iterable[Page], target: Target) -> None:
    """The first page sets the widths, so that the rest can stream."""
    widths: list[int] = []
    for page in pages:
        raw = [values(column) for column in page.columns]
        columns = [_cells(column) for column in raw]
        if not widths:
            names = [escape_controls(name) for name in page.names]
            to_right = [_is_numeric(column) for column in raw]
            widths = [
                max((w for w in map(_width, [name, *cells]) if w <= WIDEST_PADDING), default=1)
                for name, cells in zip(names, columns, strict=True)
            ]
            room = shutil.get_terminal_size().columns
            is_too_wide = sum(widths) + len(GAP) * (len(widths) - 1) > room >= 12 * len(widths)
            if target.is_terminal and is_too_wide and page.size <= MOST_WRAPPED_ROWS:
                target.write(_wrapped(names, columns, to_right, room))
                widths = []
                continue
            columns = [
                [name, "-" * width, *cells]
                for name, width, cells in zip(names, widths, columns, strict=True)
            ]
        padded = map(_padded, columns, widths, to_right, strict=True)
        target.write("".join(GAP.join(row).rstrip() + "\n" for row in zip(*padded, strict=True)))


def _cells(column: list[Any]) -> list[str]:
    return [
        _rounded(value) if isinstance(value, float) else escape_controls(as_text(value))
        for value in column
    ]


def _rounded(number: float) -> str:
    return f"{number:.1e}" if 0 < abs(number) < 0.0005 else f"{number:.3f}"


def _is_numeric(column: list[Any]) -> bool:
    first = next((value for value in column if value is not None), None)
    return isinstance(first, int | float | Decimal) and not isinstance(first, bool)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _padded(cells: list[str], width: int, to_right: bool) -> list[str]:
    pad = str.rjust if to_right else str.ljust
    return [
        pad(cell, width if cell.isascii() else width + len(cell) - _width(cell)) for cell in cells
    ]


def _wrapped(names: list[str], columns: list[list[str]], to_right: list[bool], room: int) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rule_under_header = box.Box("    \n    \n -  \n" + "    \n" * 5, ascii=True)
    table = Table(box=rule_under_header, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for name, right in zip(names, to_right, strict=True):
        table.add_column(Text(name), justify="right" if right else "left", overflow="fold")
    for row in zip(*columns, strict=True):
        table.add_row(*map(Text, row))  # as Text, brackets are never markup
    output = io.StringIO()
    Console(file=output, width=room, color_system=None, force_jupyter=False).print(table)
    return "".join(line.rstrip() + "\n" for line in output.getvalue().splitlines())
