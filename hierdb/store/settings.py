"""What a model file says about itself: its settings and its methods' parameters."""

from collections.abc import Mapping
from pathlib import Path

import duckdb

from hierdb.errors import ModelError
from hierdb.store.connection import Connection

FORMAT_VERSION = 2
KINDS = {False: "single-label", True: "multi-label"}


def read_settings(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT name, value FROM _hierdb.settings").fetchall())


def write_settings(connection: Connection, **settings: object) -> None:
    for name, value in settings.items():
        connection.execute("DELETE FROM _hierdb.settings WHERE name = ?", [name])
        connection.execute("INSERT INTO _hierdb.settings VALUES (?, ?)", [name, str(value)])


def is_export(settings: Mapping[str, str]) -> bool:
    return settings.get("exported") == "True"


def is_multi_label(settings: Mapping[str, str]) -> bool:
    return settings.get("multi_label") == "True"


def is_older_format(settings: Mapping[str, str]) -> bool:
    return int(settings["format_version"]) < FORMAT_VERSION


def check_full(settings: Mapping[str, str], file: Path) -> None:
    if is_export(settings):
        raise ModelError(
            f"{file} is an export: it holds no documents, so it can only classify. "
            "Use the full model, and export that again."
        )


def checked_settings(connection: Connection, file: Path) -> dict[str, str]:
    """The settings of the database in use, if it is a whole model that this release can read."""
    try:
        settings = read_settings(connection)
        version = int(settings["format_version"])
    except duckdb.CatalogException, duckdb.BinderException, KeyError, ValueError:
        raise ModelError(f"{file} is not a hierdb model.") from None
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{file} has format version {version}, and this hierdb reads up to {FORMAT_VERSION}. "
            "Upgrade hierdb to open it."
        )
    return settings


def read_parameters(connection: Connection) -> dict[str, dict[str, str]]:
    """The stored parameters, for each prepared method."""
    stored: dict[str, dict[str, str]] = {}
    for method, name, value in connection.execute("FROM _hierdb.parameters").fetchall():
        stored.setdefault(method, {})[name] = value
    return stored


def write_parameters(connection: Connection, method: str, values: Mapping[str, object]) -> None:
    connection.execute("DELETE FROM _hierdb.parameters WHERE method = ?", [method])
    connection.executemany(
        "INSERT INTO _hierdb.parameters VALUES (?, ?, ?)",
        [(method, name, str(value)) for name, value in values.items()],
    )
