"""Move or remove a branch of the taxonomy, with the documents that are set aside below it."""

import pyarrow as pa
import pyarrow.compute as pc

from hierdb.count import staging
from hierdb.errors import UsageError
from hierdb.paths import KEY_SEPARATOR, SEPARATOR
from hierdb.read.known import KnownCategories
from hierdb.read.labels import BadLabel, mend_spacing, split_label, to_key
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.lookup import exact_path


def remove_branch(connection: Connection, typed: str) -> None:
    root, path = _find(connection, typed)
    staging.take_out(connection, _branch(connection, path, None))
    scripts.run(connection, "count/move_set_aside", root=root, target=None)


def move_branch(connection: Connection, typed: str, destination: str) -> None:
    root, path = _find(connection, typed)
    if path is None:  # only documents that are set aside, and those need a category
        exact_path(connection, destination)
    target = _target(connection, destination, _branch(connection, path, None))
    moves = _branch(connection, path, target)
    for key in moves["key"].to_pylist():
        _checked_key(key.split(KEY_SEPARATOR))
    scripts.run(connection, "count/move_set_aside", root=root, target=target)
    staging.take_out(connection, moves)
    staging.store_paths(connection, "work_moving")
    scripts.run(connection, "count/moved_listings")


def _find(connection: Connection, typed: str) -> tuple[str, str | None]:
    """A branch's key, and its path unless documents that are set aside are all that is left."""
    try:
        path = exact_path(connection, typed)
    except UsageError:
        ((root,),) = scripts.run(connection, "count/find_set_aside", typed=typed).fetchall()
        if root is None:
            raise
        return root, None
    return pc.min(_branch(connection, path, None)["old_key"]).as_py(), path


def _branch(connection: Connection, path: str | None, target: str | None) -> pa.Table:
    values = {"path": path, "target": target}
    return connection.sql(scripts.source("count/branch"), params=values).to_arrow_table()


def _target(connection: Connection, typed: str, branch: pa.Table) -> str:
    """The key of a destination, in the spelling of the categories that stay.

    Those that move have no say, or a name could never change its letter case.
    """
    categories = staging.known_categories(connection)
    moving = pc.is_in(categories["category_id"], branch["category_id"])
    known = KnownCategories(categories.filter(pc.invert(moving)))
    names = split_label(typed, SEPARATOR)
    if not names:
        raise UsageError("The new path is empty.")
    mend_spacing([names], known.keys)
    return known.resolve(_checked_key(names))


def _checked_key(names: list[str]) -> str:
    try:
        return to_key(names)
    except BadLabel as error:
        raise UsageError(f"Cannot move there: {error}.") from None
