"""Tables with a column for each level: of names, of codes, or of both."""

from itertools import pairwise

from hierdb.paths import SEPARATOR
from hierdb.read.contents import is_code
from hierdb.read.known import KnownCategories
from hierdb.read.labels import clean_name, levels_label
from hierdb.read.spellings import Spellings
from hierdb.read.taxonomy.entries import Entry, Tree, codes_of, traced_entries
from hierdb.read.taxonomy.listing import Listing
from hierdb.read.taxonomy.parent_columns import parent_rows
from hierdb.read.taxonomy.parents import Node, parents_by_depth, trace_paths


def by_levels(table: Listing, levels: list[int]) -> Tree:
    """An outline leaves out the levels that are as in the row above."""
    labels, names = [], [""] * len(levels)
    for cells in zip(*(table.columns[column] for column in levels), strict=True):
        first = next((depth for depth, cell in enumerate(cells) if cell), 0)
        labels.append(levels_label(names := [*names[:first], *cells[first:]]))
    paths = Spellings(table.source, SEPARATOR, KnownCategories(None)).paths(labels, one_each=True)
    codes = codes_of(table, levels)
    entries = [Entry(row, paths[label][0], codes[row]) for row, label in enumerate(labels)]
    if "parent" in table.roles:
        _check_parents(table, entries)
    return f"levels from {table.called(*levels)}", entries


def _check_parents(table: Listing, entries: list[Entry]) -> None:
    """The levels decide, unless they lead through a category that is not listed."""
    rows, listed = parent_rows(table, table.roles["parent"]), {tuple(e.names) for e in entries}
    differing = []
    for row, names, _ in entries:
        above = [] if (parent := rows.get(row)) is None else entries[parent].names
        if above != names[:-1]:
            differing.append(table.places[row])
            if above and tuple(names[:-1]) not in listed:
                names[:-1] = above
    if differing:
        table.note("went by the levels where the parent disagrees with them", differing)


def by_pairs(table: Listing) -> Tree | None:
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


def by_steps(table: Listing) -> Tree | None:
    """Each level has a column of codes, and a row's last code is its own."""
    steps = [i for i in table.code_columns if i != table.roles.get("id")]
    # A level's first code comes before that of the next, in whatever order the columns stand.
    steps.sort(key=lambda i: next(row for row, cell in enumerate(table.columns[i]) if cell))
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
    return how, traced_entries(table, table.titles(names), parents, codes)


def by_wide_levels(table: Listing) -> Tree | None:
    """A first column of words that repeats itself this much holds no titles."""
    tops = [table.columns[column] for column in table.word_columns[:1]]
    is_wide = "name" not in table.roles and tops and 2 * len(set(tops[0])) <= len(table)
    return by_unnamed_levels(table) if is_wide else None


def by_unnamed_levels(table: Listing) -> Tree | None:
    """Columns of words, of which the first repeats itself or is left out, as a top level does."""
    levels = [i for i in table.word_columns if i != table.roles.get("description")]
    if len(levels) < 2:
        return None
    tops, seconds = (table.columns[column] for column in levels[:2])
    is_top = len(set(tops) - {""}) < min(len(table), len(set(zip(tops, seconds, strict=True))))
    return by_levels(table, levels) if is_top and tops[0] else None
