"""Which of the things in a model file are hierdb's, and which an analyst added."""

from typing import NamedTuple

from sqlglot import exp

from hierdb.store import scripts
from hierdb.store.connection import Connection


class Taken(NamedTuple):
    """The analysts' names that could clash with hierdb's. DuckDB ignores their letter case."""

    macros: set[str]
    relations: set[str]


def objects(connection: Connection, *, ours: bool) -> list[tuple[str, str, str]]:
    """(kind, schema, name), in an order in which they can be dropped."""
    return scripts.run(connection, "store/objects", ours=ours).fetchall()


def taken_names(connection: Connection) -> Taken:
    theirs = [each for each in objects(connection, ours=False) if each[1] == "main"]
    return Taken(
        macros={name.lower() for kind, _, name in theirs if kind == "MACRO TABLE"},
        relations={name.lower() for kind, _, name in theirs if kind in ("TABLE", "VIEW")},
    )


def drop_objects(connection: Connection, *, ours: bool) -> None:
    for kind, schema, name in objects(connection, ours=ours):
        names = quoted("model", schema) if kind == "SCHEMA" else quoted("model", schema, name)
        connection.execute(f"DROP {kind} IF EXISTS {names} CASCADE")


def quoted(*names: str) -> str:
    return ".".join(exp.to_identifier(name, quoted=True).sql("duckdb") for name in names)
