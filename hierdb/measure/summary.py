"""The sizes and settings of a model."""

from typing import Any

from hierdb.store import scripts
from hierdb.store.reading import Snapshot


def summary(snapshot: Snapshot) -> dict[str, Any]:
    with snapshot.cursor() as cursor:
        (sizes,) = scripts.records(scripts.run(cursor, "measure/summary"))
    return {
        "file": str(snapshot.file),
        "format_version": int(snapshot.settings["format_version"]),
        "language": snapshot.settings["language"],
        **sizes,
    }
