"""The .sql files: `sql/` holds the steps and the macros, `schema/` the tables."""

import logging
import time
from pathlib import Path
from typing import Any

from hierdb.store.connection import Connection

log = logging.getLogger(__name__)

# A wheel holds the two folders inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent


def source(name: str) -> str:
    """The text of `sql/NAME.sql`."""
    return (ROOT / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def run(connection: Connection, name: str, **values: object) -> Connection:
    """Run `sql/NAME.sql`, binding its $parameters. The last statement's rows can be fetched."""
    for number, statement in enumerate(connection.extract_statements(source(name)), 1):
        start = time.perf_counter()
        connection.execute(statement, {key: values[key] for key in statement.named_parameters})
        log.debug("%s.sql, statement %d: %.3f s", name, number, time.perf_counter() - start)
    return connection


def records(result: Connection) -> list[dict[str, Any]]:
    """The rows of the last statement, by column name."""
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scalar(connection: Connection, query: str, *values: object) -> Any:
    return connection.execute(query, values).fetchall()[0][0]


def create_tables(connection: Connection, folder: str = "") -> None:
    """Run the files of `schema/FOLDER`, in the order of their names."""
    for file in sorted((ROOT / "schema" / folder).glob("*.sql")):
        connection.execute(file.read_text(encoding="utf-8"))
