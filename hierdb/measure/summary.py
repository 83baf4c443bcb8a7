"""The sizes and settings of a model."""

from typing import Any

from hierdb.measure.promise import Promise
from hierdb.store import scripts
from hierdb.store.reading import Snapshot
from hierdb.store.settings import KINDS, is_export

# A refit is due once the changes since the last are this share of the documents and categories.
REFIT_SHARE = 0.1


def summary(snapshot: Snapshot) -> dict[str, Any]:
    with snapshot.cursor() as cursor:
        (sizes,) = scripts.records(scripts.run(cursor, "measure/summary"))
    changes, exported = int(snapshot.settings["changes_since_fit"]), is_export(snapshot.settings)
    stale = changes >= REFIT_SHARE * (sizes["documents"] + sizes["categories"])
    embedding = snapshot.parameters.get("blend", {}).get("embedding")
    return {
        "file": str(snapshot.file),
        "format_version": int(snapshot.settings["format_version"]),
        "revision": snapshot.revision,
        "language": snapshot.settings["language"],
        "kind": KINDS[snapshot.is_multi_label],
        **sizes,
        "calibration_rows": Promise(snapshot).rows,
        "vectors": snapshot.settings.get("vectors", "none"),
        "semantic": f"{embedding}; plain SQL answers without it" if embedding else None,
        "export": exported,
        "sampled": "sample" in snapshot.settings,
        "changes_since_fit": changes,
        "refit_due": stale and not exported,
    }
