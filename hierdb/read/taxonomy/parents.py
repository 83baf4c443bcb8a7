"""Works out paths from rows that each have a parent."""

import graphlib
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from hierdb.errors import InputError
from hierdb.limits import MAX_PATH_DEPTH


class Node(NamedTuple):
    name: str
    parent: int | None
    code: str  # tells apart siblings of one name


def trace_paths(nodes: Mapping[int, Node], source: str) -> dict[int, list[str]]:
    """The names from the top down to each node, by its row."""
    parents = {row: [] if node.parent is None else [node.parent] for row, node in nodes.items()}
    try:
        order = list(graphlib.TopologicalSorter(parents).static_order())
    except graphlib.CycleError as error:
        cycle = " > ".join(_called(nodes[row]) for row in error.args[1][:20])
        raise InputError(f"{source}: the parents form a cycle: {cycle}.") from None

    namesakes = Counter((node.parent, node.name) for node in set(nodes.values()))
    paths: dict[int, list[str]] = {}
    for row in order:
        name, parent, code = node = nodes[row]
        above = [] if parent is None else paths[parent]
        if len(above) == MAX_PATH_DEPTH:
            raise InputError(f"{source}: {_called(node)} lies deeper than {MAX_PATH_DEPTH} levels.")
        paths[row] = [*above, name if namesakes[parent, name] == 1 else f"{name} ({code})"]
    return paths


def parents_by_depth(depths: Mapping[int, int]) -> dict[int, int | None]:
    """In an outline, a row's parent is the last one before it that is less deep."""
    parents: dict[int, int | None] = {}
    above: list[int] = []
    for row, depth in depths.items():
        while above and depths[above[-1]] >= depth:
            above.pop()
        parents[row] = above[-1] if above else None
        above.append(row)
    return parents


def _called(node: Node) -> str:
    return f"{node.name!r} ({node.code})"
