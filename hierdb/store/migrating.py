"""Bring a draft of an older format up to date. `schema/migrations/N.sql` leads to version N."""

from hierdb.store import scripts, settings
from hierdb.store.connection import Connection

MIGRATIONS = scripts.ROOT / "schema" / "migrations"


def migrate(connection: Connection) -> None:
    found = int(settings.read_settings(connection)["format_version"])
    for version in range(found + 1, settings.FORMAT_VERSION + 1):
        connection.execute((MIGRATIONS / f"{version}.sql").read_text(encoding="utf-8"))
        settings.write_settings(connection, format_version=version)
