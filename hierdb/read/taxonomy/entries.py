"""What each way of reading a taxonomy's table gives, and the steps that they share."""

from collections.abc import Mapping
from typing import NamedTuple

from hierdb.errors import InputError
from hierdb.read.taxonomy.listing import Listing
from hierdb.read.taxonomy.parents import Node, trace_paths


class Entry(NamedTuple):
    row: int
    names: list[str]
    code: str


Tree = tuple[str, list[Entry]]
"""How it was read, in words, and its categories."""


def codes_of(table: Listing, used: list[int]) -> list[str]:
    """Without a header for them, those of the only column whose codes all differ."""
    unused = [i for i in table.code_columns if i not in (*used, *table.roles.values())]
    distinct = [i for i in unused if len(set(table.columns[i])) == len(table)]
    if len(distinct) == 1 and not table.roles.keys() & {"id", "code"}:
        table.roles["code"] = distinct[0]
    return table.codes()


def traced_entries(
    table: Listing, names: list[str], parents: Mapping[int, int | None], codes: list[str]
) -> list[Entry]:
    note_left_out(table, list(parents))
    for row in (row for row in parents if not names[row]):
        raise InputError(f"{table.place(row)}: no name.")
    nodes = {row: Node(names[row], parent, codes[row]) for row, parent in parents.items()}
    paths = trace_paths(nodes, table.source)
    return [Entry(row, paths[row], codes[row]) for row in parents]


def note_left_out(table: Listing, rows: list[int]) -> None:
    if left_out := sorted(set(range(len(table))).difference(rows)):
        table.note("left out the rows without a code", [table.places[row] for row in left_out])
