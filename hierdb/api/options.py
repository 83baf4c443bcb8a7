"""The keyword arguments that several functions share."""

import os
from collections.abc import Sequence
from typing import TypedDict

from hierdb.read.layout import Layout, Source

File = str | os.PathLike[str]


class Columns(TypedDict, total=False):
    """Where a file or table keeps its texts and paths. The usual names need none of these."""

    text: str | Sequence[str] | None
    """The column with the text. Several are joined."""
    path: str | Sequence[str] | None
    """The column with the path. Several are its levels."""
    separator: str | None
    """What stands between the levels of a path."""
    table: str | None
    """The table of a DuckDB file, or the sheet of a workbook."""
    header_row: int | None
    """The line or row of the header, from 1. With 0, the columns are called 1, 2 and so on."""
    encoding: str | None
    odp_filter: bool
    """Prepare ODP or Curlie data as the papers do."""
    skip_unknown: bool
    """Skip and count the labels that the taxonomy lacks, which otherwise are an error."""


def layout(columns: Columns, weight: str | None = None) -> Layout:
    def names(given: str | Sequence[str] | None) -> tuple[str, ...]:
        return (given,) if isinstance(given, str) else tuple(given or ())

    fields = {**columns, "text": names(columns.get("text")), "path": names(columns.get("path"))}
    return Layout(**fields, weight=weight)  # type: ignore[arg-type]


def sources(given: Source | Sequence[File] | None) -> list[Source]:
    """A list of file names is several sources; any other list is the rows of one."""
    if given is None:
        return []
    if isinstance(given, list | tuple) and all(isinstance(x, str | os.PathLike) for x in given):
        return list(given)
    return [given]
