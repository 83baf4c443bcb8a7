"""The default: search, then let weights learned from the examples choose."""

from pathlib import Path

from hierdb import progress
from hierdb.blend.soundness import check_tables
from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.score.engine import Engine
from hierdb.score.stored_sql import StoredSql
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot
from hierdb.store.settings import is_older_format, write_parameters
from hierdb.store.soundness import blaming_damage

DEFAULT_EMBEDDING = "Xenova/all-MiniLM-L6-v2"


def fit(connection: Connection, values: Values) -> None:
    from hierdb.blend.train import fitting

    if values["embedding"] and (folder := Path(values["embedding"]).expanduser()).is_dir():
        values = {**values, "embedding": str(folder.resolve())}
        write_parameters(connection, METHOD.name, values)
    fitting.fit(connection, values)


def refresh(connection: Connection, values: Values) -> None:
    from hierdb.blend.train import refreshing

    with progress.task("Deriving weights"):
        refreshing.refresh(connection, values)


def engine(snapshot: Snapshot, values: Values) -> Engine:
    if is_older_format(snapshot.settings):  # the executor knows only today's tables
        if not values["embedding"]:
            return StoredSql(snapshot, METHOD.sql_name, METHOD.arguments(values))
        from hierdb.blend.format_1 import SemanticFormat1

        return SemanticFormat1(snapshot, values["candidates"], values["embedding"])
    from hierdb.blend.executor import Executor

    with blaming_damage(snapshot.file):
        return Executor(snapshot, values["candidates"], values["embedding"])


METHOD = Method(
    "blend",
    "a learned choice among the candidates, with a calibrated confidence",
    (
        Parameter(
            "candidates",
            0,
            "how many categories the search passes on; 0 suits it to the taxonomy's size",
            high=200,
            trials=(0, 24, 48),
        ),
        Parameter("shortlist", 64, "how many categories a feature keeps", 1, 10_000, fitted=True),
        Parameter("embedding", "", "a sentence embedding, by name or folder", fitted=True),
    ),
    always=True,
    fit=fit,
    refresh=refresh,
    check=check_tables,
    engine=engine,
    needs_engine=lambda values: bool(values["embedding"]),
    faster_in_memory=True,
)
