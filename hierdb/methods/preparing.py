"""Give a model its methods: their parameters, tables and macros."""

import uuid

from hierdb import methods
from hierdb.methods.method import Method
from hierdb.parameters import Value, Values
from hierdb.store import macros, scripts
from hierdb.store.connection import Connection
from hierdb.store.ownership import quoted
from hierdb.store.settings import read_parameters, write_parameters, write_settings

SHARED_MACROS = ("score/ranking", "score/answers", "score/checks")


def prepare(connection: Connection, method: Method, given: Values) -> None:
    values = method.values(given)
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


def refresh(connection: Connection) -> None:
    """Bring every prepared method up to date with changed counts."""
    for method, values in prepared(connection):
        if method.refresh:
            method.refresh(connection, values)


def withdraw(connection: Connection, method: Method) -> None:
    """Take a method out of a model, and empty its tables that hold documents."""
    connection.execute("DELETE FROM _hierdb.parameters WHERE method = ?", [method.name])
    for table in method.document_tables:
        connection.execute(f"TRUNCATE {quoted('_hierdb', table)}")
    for interface in macros.SIGNATURES:
        name = quoted("main", f"{interface}_{method.sql_name}")
        connection.execute(f"DROP MACRO TABLE IF EXISTS {name}")


def publish(connection: Connection) -> None:
    """Write the public macros under a new model id: the last step of every write."""
    model_id = uuid.uuid4().hex
    has_codes = scripts.scalar(connection, "SELECT count(code) > 0 FROM _hierdb.categories")
    write_settings(connection, model_id=model_id, has_codes=has_codes)
    macros.publish_browsing(connection, model_id)
    for method, values in prepared(connection):
        for interface in macros.SIGNATURES if method.in_sql else ():
            names = [f"{interface}_{method.sql_name}"]
            if method.name == methods.DEFAULT:
                names.append(interface)
            for name in names:
                statement = macros.public_macro(
                    interface,
                    name,
                    method=method.sql_name,
                    parameters=method.arguments(values),
                    model_id=model_id,
                    has_codes=has_codes,
                )
                connection.execute(statement)
