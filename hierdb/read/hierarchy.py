"""Works out paths from nodes that name their parent."""

import graphlib
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from hierdb.errors import InputError
from hierdb.limits import MAX_PATH_DEPTH


class Node(NamedTuple):
    name: str
    parent: str | None
    code: str  # tells apart siblings of one name


def trace_paths(nodes: Mapping[str, Node], source: str) -> dict[str, list[str]]:
    """The names from the top down to each node, by the node's id."""
    orphans = [
        f"{_called(node)} has the parent {node.parent!r}"
        for node in nodes.values()
        if node.parent is not None and node.parent not in nodes
    ]
    if orphans:
        more = f"; and {len(orphans) - 5:,} more" if len(orphans) > 5 else ""
        raise InputError(f"{source}: missing parents: {'; '.join(orphans[:5])}{more}.")
    parents = {id_: [] if node.parent is None else [node.parent] for id_, node in nodes.items()}
    try:
        order = list(graphlib.TopologicalSorter(parents).static_order())
    except graphlib.CycleError as error:
        cycle = " > ".join(_called(nodes[id_]) for id_ in error.args[1][:20])
        raise InputError(f"{source}: the parents form a cycle: {cycle}.") from None

    namesakes = Counter((node.parent, node.name) for node in nodes.values())
    paths: dict[str, list[str]] = {}
    for id_ in order:
        name, parent, code = node = nodes[id_]
        above = [] if parent is None else paths[parent]
        if len(above) == MAX_PATH_DEPTH:
            raise InputError(f"{source}: {_called(node)} lies deeper than {MAX_PATH_DEPTH} levels.")
        paths[id_] = [*above, name if namesakes[parent, name] == 1 else f"{name} ({code})"]
    return paths


def _called(node: Node) -> str:
    return f"{node.name!r} ({node.code})"
