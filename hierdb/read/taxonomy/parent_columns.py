"""Tables in which each row names its parent."""

from itertools import permutations

from hierdb.errors import InputError
from hierdb.read.contents import share
from hierdb.read.taxonomy.entries import Tree, traced_entries
from hierdb.read.taxonomy.listing import Listing

_NO_PARENT = ("", "0", "-1", "-", "null", "none", "na", "n/a", "\\n")


def by_parents(table: Listing, column: int) -> Tree:
    parents, names = parent_rows(table, column), table.name_column()
    names = _identifier(table, column) if names is None else names
    codes, titles = table.codes(), table.titles(names)
    orphans = [
        f"{titles[row]!r} ({codes[row]}) has the parent {table.columns[column][row]!r}"
        for row in range(len(table))
        if row not in parents
    ]
    if orphans:
        more = f"; and {len(orphans) - 5:,} more" if len(orphans) > 5 else ""
        raise InputError(f"{table.source}: missing parents: {'; '.join(orphans[:5])}{more}.")
    how = f"names from {table.called(names)} and parents from {table.called(column)}"
    return how, traced_entries(table, titles, parents, codes)


def by_unnamed_parents(table: Listing) -> Tree | None:
    """One column's cells are all found in another, on other rows."""
    for own, above in permutations(range(min(len(table.columns), 20)), 2):
        ids, parents = table.columns[own], table.columns[above]
        filled = {cell for cell in parents if cell.casefold() not in _NO_PARENT}
        is_apart = share(a != b for a, b in zip(ids, parents, strict=True)) > 0.5
        if filled and filled < set(ids) and len(set(ids)) == len(ids) and is_apart:
            table.roles = {r: i for r, i in table.roles.items() if i != above} | {"parent": above}
            table.word_columns[:] = [each for each in table.word_columns if each != above]
            return by_parents(table, above)
    return None


def parent_rows(table: Listing, column: int) -> dict[int, int | None]:
    """A row that is its own parent is at the top. One whose parent is not listed is left out."""
    identifier = _identifier(table, column)
    if identifier in table.code_columns and not table.roles.keys() & {"id", "code"}:
        table.roles["id"] = identifier
    ids = table.columns[identifier]
    rows = {id_: row for row, id_ in reversed(list(enumerate(ids))) if id_}
    return {
        row: rows.get(parent) if parent != ids[row] else None
        for row, parent in enumerate(table.columns[column])
        if parent in rows or parent.casefold() in _NO_PARENT
    }


def _identifier(table: Listing, parents: int) -> int:
    """Parents may be given by id, by code or by name: the column in which most are found."""
    named = [table.roles[role] for role in ("id", "code", "uri", "name") if role in table.roles]
    others = [column for column in range(len(table.columns)) if column != parents]
    if not others:
        raise InputError(f"{table.source} has parents, but no column of ids or names.")
    wanted = set(table.columns[parents]) - {""}
    return max([*named, *others], key=lambda i: len(wanted.intersection(table.columns[i])))
