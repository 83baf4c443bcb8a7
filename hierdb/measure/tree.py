"""Browse the taxonomy with its counts."""

import pyarrow as pa

from hierdb.errors import UsageError
from hierdb.limits import MAX_PATH_DEPTH
from hierdb.measure.search import search_categories
from hierdb.store import scripts
from hierdb.store.lookup import exact_path
from hierdb.store.reading import Snapshot


def tree(snapshot: Snapshot, under: str | None, depth: int | None, search: str | None) -> pa.Table:
    if depth is not None and depth < 1:
        raise UsageError(f"depth must be 1 or more, not {depth}.")
    with snapshot.cursor() as cursor:
        values = {
            "under": None if under is None else exact_path(cursor, under),
            "depth": min(depth or MAX_PATH_DEPTH, MAX_PATH_DEPTH),
            "is_search": bool(typed := (search or "").strip()),
        }
        none = pa.table({"category_id": [0], "is_named": [False]})
        cursor.register("work_found", search_categories(cursor, typed) if typed else none)
        return cursor.sql(scripts.source("measure/tree"), params=values).to_arrow_table()
