"""Which of the things in a model file are hierdb's, and which an analyst added."""

from sqlglot import exp

from hierdb.store import scripts
from hierdb.store.connection import Connection


def objects(connection: Connection, *, ours: bool) -> list[tuple[str, str, str]]:
    """(kind, schema, name), in an order in which they can be dropped."""
    return scripts.run(connection, "store/objects", ours=ours).fetchall()


def drop_objects(connection: Connection, *, ours: bool) -> None:
    for kind, schema, name in objects(connection, ours=ours):
        names = quoted("model", schema) if kind == "SCHEMA" else quoted("model", schema, name)
        connection.execute(f"DROP {kind} IF EXISTS {names} CASCADE")


def quoted(*names: str) -> str:
    return ".".join(exp.to_identifier(name, quoted=True).sql("duckdb") for name in names)
