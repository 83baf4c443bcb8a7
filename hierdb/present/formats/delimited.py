"""CSV and TSV with no formula. DuckDB writes Arrow's rows, and Python the few of a list."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from hierdb.present.formats.cells import Page, Target, as_text, is_plain, values
from hierdb.read.formulas import MAY_NEED_GUARD, guard

SPLITTERS = "[,;\t]"
"""Some spreadsheets split a CSV file at all three, so a cell with any of them needs quotes."""


def _write(pages: Iterable[Page], target: Target, delimiter: str | None = None) -> None:
    for number, page in enumerate(pages):
        mark = delimiter or page.origin.delimiter
        _write_lists([page.names] * (number == 0), target, mark)
        if page.size and isinstance(page.columns[0], list):
            _write_lists(zip(*page.columns, strict=True), target, mark)
        elif page.size:
            _write_arrow(page, target, mark)


write_csv, write_tsv = _write, partial(_write, delimiter="\t")


def _cell(value: Any, target: Target) -> str:
    is_safe = target.raw_cells or isinstance(value, float)  # -inf is a number too
    return as_text(value) if is_safe else guard(as_text(value))


def _write_lists(rows: Iterable[Sequence[Any]], target: Target, delimiter: str) -> None:
    lines = io.StringIO()
    for row in rows:
        cells = [_cell(value, target) for value in row]
        would_split = delimiter != "\t" and re.search(
            SPLITTERS, "".join(cells).replace(delimiter, "")
        )
        quoting: Any = csv.QUOTE_ALL if would_split else csv.QUOTE_MINIMAL
        csv.writer(lines, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerow(cells)
    target.write(lines.getvalue())


def _write_arrow(page: Page, target: Target, delimiter: str) -> None:
    import duckdb
    import pyarrow as pa
    import pyarrow.compute as pc

    def spelled(cells: list[Any]) -> pa.Array:
        return pa.array([_cell(value, target) for value in cells], pa.large_string())

    texts, quoted = {}, []
    column: pa.Array
    for number, column in enumerate(page.columns):
        cells = pc.cast(column, pa.large_string()) if is_plain(column) else spelled(values(column))
        if "string" in str(column.type) and is_plain(column):
            unusual = pc.match_substring_regex(cells, MAY_NEED_GUARD).fill_null(False)
            cells = pc.replace_with_mask(cells, unusual, spelled(cells.filter(unusual).to_pylist()))
        # DuckDB quotes empty text, which only a row of one cell needs.
        is_alone = len(page.columns) == 1
        texts[f"c{number}"] = (
            cells.fill_null("") if is_alone else pc.if_else(pc.equal(cells, ""), None, cells)
        )
        others = SPLITTERS.replace(delimiter, "")
        if delimiter != "\t" and pc.any(pc.match_substring_regex(cells, others)).as_py():
            quoted.append(f"c{number}")
    with tempfile.TemporaryDirectory(prefix="hierdb-") as folder, duckdb.connect() as connection:
        connection.register("page", pa.table(texts))
        forced = f", FORCE_QUOTE ({', '.join(quoted)})" * bool(quoted)
        file = Path(folder, "page")
        connection.execute(
            f"COPY page TO ? (FORMAT csv, HEADER false, SEP ?{forced})", [str(file), delimiter]
        )
        target.stream.write(file.read_bytes())
