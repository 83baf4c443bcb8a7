"""What an enriched model knows of entities."""

from typing import Any, NamedTuple

from hierdb.errors import ModelError, UsageError
from hierdb.store import scripts
from hierdb.store.reading import Snapshot


class Entity(NamedTuple):
    name: str
    concepts: dict[str, float]
    """Its typical concepts with their typicality, the greatest first."""
    categories: dict[str, float]
    """The paths that it is linked to with their probability, the greatest first."""


def is_enriched(snapshot: Snapshot) -> bool:
    return "probase" in snapshot.parameters


def look_up(snapshot: Snapshot, name: str) -> Entity:
    if not is_enriched(snapshot):
        raise ModelError(f"This model has no entities. Run: hierdb enrich {snapshot.file} CONCEPTS")
    with snapshot.cursor() as cursor:
        found = scripts.run(cursor, "concepts/entity", typed=name).fetchone()
    if found is None:
        within = ", ".join(map(repr, list(in_text(snapshot, name))[:5]))
        hint = f" It has {within}." if within else ""
        raise UsageError(f"The concept graph has no entity {name[:100]!r}.{hint}")
    spelling, concepts, categories = found
    return Entity(spelling, dict(concepts or ()), dict(categories or ()))


def in_text(snapshot: Snapshot, text: str) -> dict[str, list[str]]:
    """The names of a text's entities, each with its categories; none if there is no graph."""
    if not is_enriched(snapshot):
        return {}
    with snapshot.cursor() as cursor:
        return dict(scripts.run(cursor, "concepts/text_entities", text=text).fetchall())


def with_entities(
    snapshot: Snapshot, text: str, rows: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """On an enriched model, add to each explained candidate the text's entities that link to it."""
    if not is_enriched(snapshot):
        return rows
    found = in_text(snapshot, text)
    return [
        row | {"entities": [name for name, paths in found.items() if row["category"] in paths]}
        for row in rows
    ]


def graph_summary(snapshot: Snapshot) -> dict[str, int]:
    with snapshot.cursor() as cursor:
        return scripts.records(scripts.run(cursor, "concepts/summary"))[0]
