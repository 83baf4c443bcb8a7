"""The ways in which a table can spell a tree. `find_tree` takes the first that fits."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hierdb.errors import InputError
from hierdb.paths import SEPARATOR
from hierdb.read.columns import level_columns, plain
from hierdb.read.columns import listing as shown_names
from hierdb.read.contents import holds_paths, is_code, share
from hierdb.read.known import KnownCategories
from hierdb.read.layout import Layout
from hierdb.read.spellings import Spellings
from hierdb.read.taxonomy.codes import parents_of
from hierdb.read.taxonomy.entries import Entry, Tree, codes_of, note_left_out, traced_entries
from hierdb.read.taxonomy.level_columns import (
    by_levels,
    by_pairs,
    by_steps,
    by_unnamed_levels,
    by_wide_levels,
)
from hierdb.read.taxonomy.listing import DEPTH, Listing
from hierdb.read.taxonomy.parent_columns import by_parents, by_unnamed_parents
from hierdb.read.taxonomy.parents import Node, parents_by_depth, trace_paths


def find_tree(table: Listing, layout: Layout) -> Tree:
    found = [plain(name) for name in table.names]
    # The examples' level columns serve the taxonomy too, if it has them.
    asked = [found.index(name) for name in map(plain, layout.path) if name in found]
    if len(asked) == len(layout.path) > 1:
        return by_levels(table, asked)
    if "path" in table.roles or found[:3] == ["category", "name", "depth"]:  # as `tree` writes it
        return by_paths(table, table.roles.get("path", 0), layout)
    levels = [table.names.index(name) for name in level_columns(table.names)]
    if set(table.word_columns) - set(levels) and len(set(levels) & set(table.code_columns)) > 1:
        levels = [i for i in levels if i not in table.code_columns]  # the names stand beside them
    is_whole = levels and all(
        any(table.columns[i][row] for i in levels) for row in range(len(table))
    )
    if "parent" in table.roles and not (is_whole and len(levels) > 1):
        return by_parents(table, table.roles["parent"])
    if tree := by_pairs(table):
        return tree
    if levels:
        return by_levels(table, levels)
    for column in table.word_columns:
        if holds_paths(table.sample(column)) and (
            column == table.roles.get("name") or len(table.word_columns) == 1
        ):
            return by_paths(table, column, layout)
    shapes = (
        by_wide_levels,
        by_steps,
        by_depths,
        by_codes,
        by_unnamed_parents,
        by_unnamed_levels,
    )
    for shape in shapes:
        if tree := shape(table):
            return tree
    return _flat(table, layout)


def by_paths(table: Listing, column: int, layout: Layout) -> Tree:
    labels, given = table.columns[column], layout.separator
    # The option may be meant for the examples beside a taxonomy that spells paths its own way.
    is_spaced = any(SEPARATOR in label for label in labels)
    is_meant = given == SEPARATOR or (given and not is_spaced and any(given in x for x in labels))
    spellings = Spellings(table.source, given if is_meant else None, KnownCategories(None))
    paths, codes = spellings.paths(dict.fromkeys(labels), one_each=True), codes_of(table, [column])
    table.notes += spellings.notes
    entries = [Entry(row, paths[label][0], codes[row]) for row, label in enumerate(labels)]
    return f"paths from {table.called(column)}", entries


def by_codes(table: Listing) -> Tree | None:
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
    note_left_out(table, rows)
    if "id" in table.roles:  # examples may still refer to it
        table.roles.setdefault("uri", table.roles["id"])
    nodes = {n: Node(titles[row], parents[n], code) for n, (row, code) in enumerate(listed)}
    paths = trace_paths(nodes, table.source)
    entries = [Entry(row, paths[n], code) for n, (row, code) in enumerate(listed)]
    return f"names from {table.called(names)} and levels from the codes in {how}", entries


def _nested(tree: Sequence[Sequence[object]]) -> int:
    return sum(parent is not None for parent in tree[0])


def by_depths(table: Listing) -> Tree | None:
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
    return how, traced_entries(table, table.titles(names), parents, codes_of(table, [column]))


def _flat(table: Listing, layout: Layout) -> Tree:
    """Another column of words may hold the hierarchy, and ignoring it would flatten the tree."""
    others = [i for i in table.word_columns if i not in table.roles.values()]
    names = table.name_column() if len(table.columns) > 1 else 0
    if names is not None and not set(others) - {names}:
        return by_paths(table, names, layout)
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
