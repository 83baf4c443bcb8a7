"""The ways in which a table can spell a tree. `find_tree` takes the first that fits."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from hierdb.errors import InputError
from hierdb.paths import SEPARATOR
from hierdb.read.columns import level_columns, plain
from hierdb.read.columns import listing as shown_names
from hierdb.read.contents import holds_paths, is_code, share
from hierdb.read.known import KnownCategories
from hierdb.read.labels import clean_name, levels_label
from hierdb.read.layout import Layout
from hierdb.read.spellings import Spellings
from hierdb.read.taxonomy.codes import parents_of
from hierdb.read.taxonomy.listing import DEPTH, Listing
from hierdb.read.taxonomy.parents import Node, parents_by_depth, trace_paths

_NO_PARENT = ("", "0", "-1", "-", "null", "none", "na", "n/a", "\\n")


class Entry(NamedTuple):
    row: int
    names: list[str]
    code: str


Tree = tuple[str, list[Entry]]
"""How it was read, in words, and its categories."""


def find_tree(table: Listing, layout: Layout) -> Tree:
    found = [plain(name) for name in table.names]
    # The examples' level columns serve the taxonomy too, if it has them.
    asked = [found.index(name) for name in map(plain, layout.path) if name in found]
    if len(asked) == len(layout.path) > 1:
        return _by_levels(table, asked)
    if "path" in table.roles or found[:3] == ["category", "name", "depth"]:  # as `tree` writes it
        return _by_paths(table, table.roles.get("path", 0), layout)
    levels = [table.names.index(name) for name in level_columns(table.names)]
    if set(table.word_columns) - set(levels) and len(set(levels) & set(table.code_columns)) > 1:
        levels = [i for i in levels if i not in table.code_columns]  # the names stand beside them
    is_whole = levels and all(
        any(table.columns[i][row] for i in levels) for row in range(len(table))
    )
    if "parent" in table.roles and not (is_whole and len(levels) > 1):
        return _by_parents(table, table.roles["parent"])
    if tree := _by_pairs(table):
        return tree
    if levels:
        return _by_levels(table, levels)
    for column in table.word_columns:
        if holds_paths(table.sample(column)) and (
            column == table.roles.get("name") or len(table.word_columns) == 1
        ):
            return _by_paths(table, column, layout)
    shapes = (
        _by_wide_levels,
        _by_steps,
        _by_depths,
        _by_codes,
        _by_unnamed_parents,
        _by_unnamed_levels,
    )
    for shape in shapes:
        if tree := shape(table):
            return tree
    return _flat(table, layout)


def _by_paths(table: Listing, column: int, layout: Layout) -> Tree:
    labels, given = table.columns[column], layout.separator
    # The option may be meant for the examples beside a taxonomy that spells paths its own way.
    is_spaced = any(SEPARATOR in label for label in labels)
    is_meant = given == SEPARATOR or (given and not is_spaced and any(given in x for x in labels))
    spellings = Spellings(table.source, given if is_meant else None, KnownCategories(None))
    paths, codes = spellings.paths(dict.fromkeys(labels), one_each=True), _codes(table, [column])
    table.notes += spellings.notes
    entries = [Entry(row, paths[label][0], codes[row]) for row, label in enumerate(labels)]
    return f"paths from {table.called(column)}", entries


def _by_levels(table: Listing, levels: list[int]) -> Tree:
    """An outline leaves out the levels that are as in the row above."""
    labels, names = [], [""] * len(levels)
    for cells in zip(*(table.columns[column] for column in levels), strict=True):
        first = next((depth for depth, cell in enumerate(cells) if cell), 0)
        labels.append(levels_label(names := [*names[:first], *cells[first:]]))
    paths = Spellings(table.source, SEPARATOR, KnownCategories(None)).paths(labels, one_each=True)
    codes = _codes(table, levels)
    entries = [Entry(row, paths[label][0], codes[row]) for row, label in enumerate(labels)]
    if "parent" in table.roles:
        _check_parents(table, entries)
    return f"levels from {table.called(*levels)}", entries


def _check_parents(table: Listing, entries: list[Entry]) -> None:
    """The levels decide, unless they lead through a category that is not listed."""
    rows, listed = _parent_rows(table, table.roles["parent"]), {tuple(e.names) for e in entries}
    differing = []
    for row, names, _ in entries:
        above = [] if (parent := rows.get(row)) is None else entries[parent].names
        if above != names[:-1]:
            differing.append(table.places[row])
            if above and tuple(names[:-1]) not in listed:
                names[:-1] = above
    if differing:
        table.note("went by the levels where the parent disagrees with them", differing)


def _by_parents(table: Listing, column: int) -> Tree:
    parents, names = _parent_rows(table, column), table.name_column()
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
    return how, _traced(table, titles, parents, codes)


def _identifier(table: Listing, parents: int) -> int:
    """Parents may be given by id, by code or by name: the column in which most are found."""
    named = [table.roles[role] for role in ("id", "code", "uri", "name") if role in table.roles]
    others = [column for column in range(len(table.columns)) if column != parents]
    if not others:
        raise InputError(f"{table.source} has parents, but no column of ids or names.")
    wanted = set(table.columns[parents]) - {""}
    return max([*named, *others], key=lambda i: len(wanted.intersection(table.columns[i])))


def _parent_rows(table: Listing, column: int) -> dict[int, int | None]:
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


def _by_pairs(table: Listing) -> Tree | None:
    """Each level has a column of codes, and next to it one of names."""
    codes, words = table.code_columns, [i for i, c in enumerate(table.columns) if any(c)]
    words = [i for i in words if i not in codes]
    for side in (1, -1):
        pairs = [(code, code + side) for code in codes if code + side in words]
        sizes = [len(set(table.columns[code])) for code, _ in pairs]
        if (
            len(pairs) > 1
            and sizes[0] < len(table)
            and all(a <= b + 1 for a, b in pairwise(sizes[:2]))
        ):
            break
    else:
        return None
    nodes: dict[Node, int] = {}
    rows: list[int] = []
    for row in range(len(table)):
        parent = None
        for code, name in ((table.columns[a][row], table.columns[b][row]) for a, b in pairs):
            if name:
                parent = nodes.setdefault(Node(clean_name(name), parent, code), len(nodes))
        rows += [row] * (len(nodes) - len(rows))
    table.roles = {}  # any description is that of the row's last level alone
    paths = trace_paths({number: node for node, number in nodes.items()}, table.source)
    entries = [Entry(rows[number], paths[number], node.code) for node, number in nodes.items()]
    return f"levels from {table.called(*(name for _, name in pairs))}", entries


def _by_steps(table: Listing) -> Tree | None:
    """Each level has a column of codes, and a row's last code is its own."""
    steps = [i for i in table.code_columns if i != table.roles.get("id")]
    depths = {
        row: max(filled)
        for row in range(len(table))
        if (filled := [depth for depth, i in enumerate(steps) if is_code(table.columns[i][row])])
    }
    is_staircase = len(steps) > 1 and set(depths.values()) == set(range(len(steps)))
    if not is_staircase or next(iter(depths.values())) or (names := table.name_column()) is None:
        return None
    parents = parents_by_depth(depths)
    above = (
        (table.columns[steps[depths[p]]], row, p) for row, p in parents.items() if p is not None
    )
    if not all(cells[row] in ("", cells[parent]) for cells, row, parent in above):
        return None
    codes = [table.columns[steps[depths.get(row, 0)]][row] for row in range(len(table))]
    if len({codes[row] for row in depths}) < 0.9 * len(depths):  # each level counts from 1 again
        codes = [
            ".".join(filter(None, cells))
            for cells in zip(*(table.columns[i] for i in steps), strict=True)
        ]
    how = f"names from {table.called(names)} and levels from {table.called(*steps)}"
    return how, _traced(table, table.titles(names), parents, codes)


def _by_codes(table: Listing) -> Tree | None:
    """Of several columns of codes, the one that nests most."""
    if (names := table.name_column()) is None:
        return None
    titles, choices = table.columns[names], []
    for column in table.code_columns:
        cells = enumerate(table.columns[column])
        listed = [(row, c.strip()) for row, cell in cells for c in re.split("[|;]", cell)]
        choices.append((table.called(column), [each for each in listed if is_code(each[1])]))
    if not choices:  # as in "01.1 Crops"
        heads = [re.split(r":?\s+(?:[-\u2013]\s+)?", title, maxsplit=1) for title in titles]
        if all(len(head) == 2 and is_code(head[0]) for head in heads):
            choices = [(table.called(names), [(row, code) for row, (code, _) in enumerate(heads)])]
    trees = [(parents_of([code for _, code in listed]), listed, how) for how, listed in choices]
    parents, listed, how = max(trees, key=_nested, default=([], [], ""))
    if not _nested((parents,)):
        return None
    if not table.code_columns:
        table.columns[names] = [name for _, name in heads]
    titles, rows = table.titles(names), [row for row, _ in listed]
    _note_left_out(table, rows)
    if "id" in table.roles:  # examples may still refer to it
        table.roles.setdefault("uri", table.roles["id"])
    nodes = {n: Node(titles[row], parents[n], code) for n, (row, code) in enumerate(listed)}
    paths = trace_paths(nodes, table.source)
    entries = [Entry(row, paths[n], code) for n, (row, code) in enumerate(listed)]
    return f"names from {table.called(names)} and levels from the codes in {how}", entries


def _nested(tree: Sequence[Sequence[object]]) -> int:
    return sum(parent is not None for parent in tree[0])


def _by_depths(table: Listing) -> Tree | None:
    """A column says on which level each row of an outline is."""
    if (column := table.depth_column) is None:
        return None
    depths = [int(DEPTH.sub(r"\1", cell)) for cell in table.columns[column]]
    steps = [b - a for a, b in pairwise(depths)]
    is_in_order = steps and depths[0] == min(depths) and share(step > 1 for step in steps) < 0.05
    is_outline = is_in_order and (min(steps) < 0 or steps[0] > 0)  # not sorted by level
    if not is_outline or (names := table.name_column()) is None:
        return None
    how = f"names from {table.called(names)} and levels from {table.called(column)}"
    parents = parents_by_depth(dict(enumerate(depths)))
    return how, _traced(table, table.titles(names), parents, _codes(table, [column]))


def _by_unnamed_parents(table: Listing) -> Tree | None:
    """One column's cells are all found in another, on other rows."""
    for own, above in permutations(range(min(len(table.columns), 20)), 2):
        ids, parents = table.columns[own], table.columns[above]
        filled = {cell for cell in parents if cell.casefold() not in _NO_PARENT}
        is_apart = share(a != b for a, b in zip(ids, parents, strict=True)) > 0.5
        if filled and filled < set(ids) and len(set(ids)) == len(ids) and is_apart:
            table.roles = {r: i for r, i in table.roles.items() if i != above} | {"parent": above}
            table.word_columns[:] = [each for each in table.word_columns if each != above]
            return _by_parents(table, above)
    return None


def _by_wide_levels(table: Listing) -> Tree | None:
    """A first column of words that repeats itself this much holds no titles."""
    tops = [table.columns[column] for column in table.word_columns[:1]]
    is_wide = "name" not in table.roles and tops and 2 * len(set(tops[0])) <= len(table)
    return _by_unnamed_levels(table) if is_wide else None


def _by_unnamed_levels(table: Listing) -> Tree | None:
    """Columns of words, of which the first repeats itself or is left out, as a top level does."""
    levels = [i for i in table.word_columns if i != table.roles.get("description")]
    if len(levels) < 2:
        return None
    tops, seconds = (table.columns[column] for column in levels[:2])
    is_top = len(set(tops) - {""}) < min(len(table), len(set(zip(tops, seconds, strict=True))))
    return _by_levels(table, levels) if is_top and tops[0] else None


def _flat(table: Listing, layout: Layout) -> Tree:
    """Another column of words may hold the hierarchy, and ignoring it would flatten the tree."""
    others = [i for i in table.word_columns if i not in table.roles.values()]
    names = table.name_column() if len(table.columns) > 1 else 0
    if names is not None and not set(others) - {names}:
        return _by_paths(table, names, layout)
    firsts, rest = table.columns[0], {cell for cells in table.columns[1:] for cell in cells}
    if firsts[1:] and rest.issuperset(firsts[1:]):
        raise InputError(
            f"{table.source} seems to list a category and then its children on each line, which "
            "hierdb does not read. Give a row for each, with the columns 'parent' and 'name'."
        )
    raise InputError(
        f"{table.source}: a taxonomy needs a column 'path', or 'level 1', 'level 2' and so on, or "
        f"'id', 'parent' and 'name', or codes that nest and their titles. Its columns: "
        f"{shown_names(table.names)}."
    )


def _codes(table: Listing, used: list[int]) -> list[str]:
    """Without a header for them, those of the only column whose codes all differ."""
    unused = [i for i in table.code_columns if i not in (*used, *table.roles.values())]
    distinct = [i for i in unused if len(set(table.columns[i])) == len(table)]
    if len(distinct) == 1 and not table.roles.keys() & {"id", "code"}:
        table.roles["code"] = distinct[0]
    return table.codes()


def _traced(
    table: Listing, names: list[str], parents: Mapping[int, int | None], codes: list[str]
) -> list[Entry]:
    _note_left_out(table, list(parents))
    for row in (row for row in parents if not names[row]):
        raise InputError(f"{table.place(row)}: no name.")
    nodes = {row: Node(names[row], parent, codes[row]) for row, parent in parents.items()}
    paths = trace_paths(nodes, table.source)
    return [Entry(row, paths[row], codes[row]) for row in parents]


def _note_left_out(table: Listing, rows: list[int]) -> None:
    if left_out := sorted(set(range(len(table))).difference(rows)):
        table.note("left out the rows without a code", [table.places[row] for row in left_out])
