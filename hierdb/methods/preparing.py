"""Give a model its methods: their parameters, tables and macros."""

import uuid
from pathlib import Path

from hierdb import methods
from hierdb.errors import ModelError
from hierdb.methods.method import Method
from hierdb.parameters import Value, Values
from hierdb.store import macros, scripts
from hierdb.store.connection import Connection
from hierdb.store.ownership import Taken, quoted, taken_names
from hierdb.store.settings import (
    is_export,
    read_parameters,
    read_settings,
    write_parameters,
    write_settings,
)
from hierdb.store.soundness import check_shared_tables, note_row_counts

SHARED_MACROS = ("score/ranking", "score/precision", "score/answers", "score/checks")
SMALL_MODEL_DOCUMENTS = 2_000
"""Up to here, learning again takes a few seconds, unless it embeds texts or links a graph."""
MOST_CHANGED = 0.05
"""The share of the documents that may change between two fits. On held-out training rows of
wordnet_glosses, 4% cost 0.3 points in the changed categories."""


def prepare(connection: Connection, method: Method, given: Values) -> None:
    values = method.values(given)
    _check_names(method, taken_names(connection))  # before the parameters make a copy look ours
    write_parameters(connection, method.name, values)
    for name in (*SHARED_MACROS, *method.macros):
        scripts.run(connection, name)
    if method.fit:
        method.fit(connection, values)


def prepared(connection: Connection) -> list[tuple[Method, dict[str, Value]]]:
    stored = read_parameters(connection)
    return [
        (method, method.values(stored[name]))
        for name, method in methods.METHODS.items()
        if name in stored
    ]


def check(connection: Connection, file: Path) -> None:
    """Refuse a damaged model, whose faults a write would otherwise pass on."""
    check_shared_tables(connection, read_settings(connection), file)
    for method, _ in prepared(connection):
        if method.check:
            method.check(connection, file)


def refresh(connection: Connection) -> None:
    """Bring every prepared method up to date with changed counts."""
    learns_again = _should_learn_again(connection)
    for method, values in prepared(connection):
        if step := method.fit if learns_again else method.refresh:
            step(connection, values)
    if learns_again:
        write_settings(connection, changes_since_fit=0)


def _should_learn_again(connection: Connection) -> bool:
    stored, changes = read_parameters(connection), read_settings(connection)["changes_since_fit"]
    documents = len(connection.table("_hierdb.documents"))
    is_slow = stored["blend"]["embedding"] or any(methods.find(name).inputs for name in stored)
    return (
        (documents <= SMALL_MODEL_DOCUMENTS and not is_slow)
        or int(changes) > MOST_CHANGED * documents
        or not scripts.run(connection, "count/is_mild").fetchall()[0][0]
    )


def withdraw(connection: Connection, method: Method) -> None:
    """Take a method out of a model, and empty its tables that hold documents."""
    _check_names(method, taken_names(connection))
    connection.execute("DELETE FROM _hierdb.parameters WHERE method = ?", [method.name])
    for table in method.document_tables:
        connection.execute(f"TRUNCATE {quoted('_hierdb', table)}")
    for name in _public_macros(method):
        connection.execute(f"DROP MACRO TABLE IF EXISTS {quoted('main', name)}")


def publish(connection: Connection) -> None:
    """The last step of every write: score the sample, and write the macros under a new model id."""
    taken = taken_names(connection)  # while the old id still tells which are hierdb's
    model_id = uuid.uuid4().hex
    has_codes = scripts.scalar(connection, "SELECT count(code) > 0 FROM _hierdb.categories")
    write_settings(connection, model_id=model_id, has_codes=has_codes)
    for method, values in prepared(connection):
        if method.calibrate and not is_export(read_settings(connection)):  # which has no sample
            method.calibrate(connection, values)
    note_row_counts(connection)
    macros.publish_browsing(connection, model_id, taken)
    for method, values in prepared(connection):
        _check_names(method, taken)
        for name, interface in _public_macros(method).items():
            statement = macros.public_macro(
                interface,
                name,
                method.scoring(values),
                model_id=model_id,
                has_codes=has_codes,
                note=method.note(values),
            )
            connection.execute(statement)


def _public_macros(method: Method) -> dict[str, str]:
    """The interface of each, by its name."""
    suffixes = [f"_{method.sql_name}", *([""] if method.name == methods.DEFAULT else [])]
    interfaces = macros.SIGNATURES if method.in_sql else {}
    return {interface + suffix: interface for interface in interfaces for suffix in suffixes}


def _check_names(method: Method, taken: Taken) -> None:
    if clashes := sorted(taken.macros & _public_macros(method).keys()):
        raise ModelError(
            f"The model has a macro of your own, {clashes[0]}, and the method {method.name} needs "
            "that name. Nothing was changed. Create yours under another name in a DuckDB client, "
            f"run DROP MACRO TABLE {quoted(clashes[0])} there, and try again."
        )
