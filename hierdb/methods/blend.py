"""The default: search, then let weights learned from the examples choose."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from hierdb import progress
from hierdb.blend.soundness import check_tables
from hierdb.blend.spec import DEFAULT_EMBEDDING, MEANING_TABLES
from hierdb.count.staging import has_several_labels
from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.score.engine import Engine
from hierdb.score.stored_sql import StoredSql
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot
from hierdb.store.settings import (
    KINDS,
    is_older_format,
    read_settings,
    write_parameters,
    write_settings,
)
from hierdb.store.soundness import blaming_damage

log = logging.getLogger(__name__)

NO_WORD_MODEL = "none"


def fit(connection: Connection, values: Values) -> None:
    from hierdb.blend.train import fitting

    values = {**values, **{name: _located(values[name]) for name in ("embedding", "word_model")}}
    write_parameters(connection, METHOD.name, values)
    settings, multi_label = read_settings(connection), _is_multi_label(connection, values)
    if settings.get("multi_label", str(multi_label)) != str(multi_label):
        log.info("The examples now make it a %s model.", KINDS[multi_label])
    write_settings(connection, multi_label=multi_label)
    values["word_model"] = _word_model(values, settings)
    fitting.fit(connection, values, multi_label=multi_label)


def _is_multi_label(connection: Connection, values: Values) -> bool:
    if values["multi_label"] != "auto":
        return values["multi_label"] == "true"
    scripts.run(connection, "count/labelled")
    return has_several_labels(connection)


def _located(model: str) -> str:
    """A folder by its full path, which tells it from a name on the hub."""
    folder = Path(model).expanduser()
    return str(folder.resolve()) if model and model != NO_WORD_MODEL and folder.is_dir() else model


def _word_model(values: Values, settings: Mapping[str, str]) -> str:
    """The sentence model that gives the word vectors, or an empty name."""
    named = (
        values["word_model"]
        or settings.get("word_model")
        or _located(os.environ.get("HIERDB_WORD_MODEL", ""))
        or (values["embedding"] if values["embedding"] != DEFAULT_EMBEDDING else "")
        or (DEFAULT_EMBEDDING if settings["language"] in ("english", "porter") else "")
    )
    return "" if named.lower() == NO_WORD_MODEL else named


def refresh(connection: Connection, values: Values) -> None:
    from hierdb.blend.train import refreshing

    with progress.task("Deriving weights"):
        refreshing.refresh(connection, values)


def calibrate(connection: Connection, values: Values) -> None:
    connection.execute("TRUNCATE _hierdb.calibration; TRUNCATE _hierdb.assurance")
    if len(connection.table("_hierdb.calibration_sample")):
        from hierdb.blend.calibrating import score_sample

        score_sample(connection, values["candidates"], values["embedding"])


def narrow(connection: Connection, values: Values) -> None:
    """Make a large model smaller. Its sample is scored again, so that its promise still holds."""
    from hierdb.blend import narrowing

    if narrowing.narrow(connection):
        log.info("The model is large, so the export rounds its weights; --exact keeps them.")
        calibrate(connection, values)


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
        Parameter(
            "multi_label",
            "auto",
            "whether a text can have several categories; auto goes by the examples",
            choices=("auto", "true", "false"),
            fitted=True,
        ),
        Parameter("vectors", True, "whether to use word vectors where they help", fitted=True),
        Parameter(
            "word_model", "", "the source of word vectors, by name or folder; or none", fitted=True
        ),
        Parameter("embedding", "", "a sentence embedding, by name or folder", fitted=True),
    ),
    plainly="Weighs words, their meanings and the categories' names. The most accurate.",
    always=True,
    has_batch_scores=True,
    learns_label_sets=True,
    reusable=MEANING_TABLES,
    fit=fit,
    refresh=refresh,
    calibrate=calibrate,
    narrow=narrow,
    check=check_tables,
    engine=engine,
    needs_engine=lambda values: bool(values["embedding"]),
    sql_note="without the sentence embedding, which only Python and the command line apply",
    faster_in_memory=True,
)
