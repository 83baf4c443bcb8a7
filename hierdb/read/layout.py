"""What a user can say about the shape of an input."""

from dataclasses import dataclass, replace
from typing import Any

# A path ("-" is stdin), a pandas, Polars or Arrow table or column, a dict of columns, or an
# iterable of texts, (text, path) pairs or dicts. No narrower type avoids importing those libraries.
type Source = Any


@dataclass(frozen=True)
class Layout:
    """The column options that every command shares. The defaults suit `text` and `path`."""

    text: tuple[str, ...] = ()  # several are joined by a space
    path: tuple[str, ...] = ()  # several are the levels, from the top
    separator: str | None = None
    table: str | None = None  # a DuckDB table, or a workbook's sheet
    header_row: int | None = None  # from 1; with 0 there is none, and the columns are 1, 2, ...
    encoding: str | None = None
    odp_filter: bool = False
    skip_unknown: bool = False  # labels that the taxonomy lacks
    weight: str | None = None  # of examples

    def for_taxonomy(self, *, alone: bool) -> Layout:
        """Beside examples, the row of the header is theirs."""
        return self if alone else replace(self, header_row=None)
