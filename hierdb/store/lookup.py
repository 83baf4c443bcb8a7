"""Find the category that a user means."""

from hierdb.errors import UsageError
from hierdb.store import scripts
from hierdb.store.connection import Connection


def exact_path(connection: Connection, typed: str) -> str:
    """The stored path for a code, or for a path in any letter case and spacing."""
    matches = scripts.run(connection, "interface/find_category", typed=typed).fetchall()
    if len(matches) == 1:
        return matches[0][0]
    if matches:
        choices = "; ".join(path for (path,) in matches[:5])
        raise UsageError(f"{typed!r} could mean several categories: {choices}.")
    similar = scripts.run(connection, "interface/similar_categories", typed=typed).fetchall()
    hint = f" The nearest is {similar[0][0]!r}." if similar else ""
    raise UsageError(f"The model has no category {typed!r}.{hint}")
