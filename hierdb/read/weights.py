"""Reads the column that says how many rows each row stands for."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.errors import InputError, MissingColumns
from hierdb.read.columns import column_text, find_columns, listing
from hierdb.read.rows import Request, Rows

LEAST, GREATEST = 1e-9, 1e15
_NUMBER = r"^\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def row_weights(rows: Rows, request: Request, name: str) -> np.ndarray:
    """Each row's weight: 1 where there is no such column, or its cell is empty."""
    if (column := request.layout.weight) is None:
        return np.ones(len(rows.batch))
    found = rows.batch.schema.names
    try:
        (position,) = find_columns(found, Request("examples", request.layout, (column,)), name)
    except MissingColumns:
        raise InputError(
            f"{name} has no column {column!r} for --weight. Its header has: {listing(found)}."
        ) from None
    cells = pc.utf8_trim_whitespace(column_text(rows, position, name).fill_null(""))
    cells = pc.if_else(pc.equal(cells, ""), "1", cells)
    numbers = pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, "-1")
    weights = numbers.cast(pa.float64()).to_numpy()
    for row in np.flatnonzero((weights != 0) & ~((weights >= LEAST) & (weights <= GREATEST)))[:1]:
        raise InputError(
            f"{name}, {rows.place(row)}, column {column!r}: {cells[row].as_py()[:60]!r} is not a "
            f"weight. Give 0, or a number from {LEAST:g} to {GREATEST:g} with no comma."
        )
    return weights
