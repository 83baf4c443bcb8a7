"""Follow a change to the documents or the taxonomy, keeping what was learned."""

from hierdb import progress
from hierdb.learn.blend.tables import Tables
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

SMALL_MODEL_WEIGHTS = 500_000
LARGE_CHANGE_SHARE = 0.1


def refresh(connection: Connection, values: Values) -> None:
    """Derive the changed categories again, or all of them where that costs little more."""
    weights = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.blend_weights")
    changes = scripts.scalar(connection, "SELECT count(*) FROM work_changes")
    documents = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.documents")
    everything = weights <= SMALL_MODEL_WEIGHTS or changes >= LARGE_CHANGE_SHARE * documents
    with progress.task("Deriving weights"):
        scripts.run(connection, "blend/scope", everything=everything)
        tables = Tables(connection)
        scripts.run(connection, "blend/forget", everything=everything)
        tables.derive(values["shortlist"])
        scripts.run(connection, "blend/store")
