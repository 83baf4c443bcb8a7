"""Refuse a model that was edited or damaged, before anything answers from it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb

from hierdb.errors import ModelError
from hierdb.limits import MAX_CATEGORIES, MAX_PATH_DEPTH
from hierdb.store import scripts
from hierdb.store.connection import Connection, first_line
from hierdb.store.settings import write_settings

# Answers do not depend on the others.
_COUNTED_TABLES = """
    SELECT table_name FROM duckdb_tables()
    WHERE database_name = current_database() AND schema_name = '_hierdb'
        AND table_name NOT IN ('settings', 'documents', 'set_aside', 'reviewed')
"""


class Fault(Exception):
    """Damage that shows only on loading. `blaming_damage` names the file."""


_SIGNS_OF_DAMAGE = (
    Fault,
    json.JSONDecodeError,
    duckdb.BinderException,
    duckdb.CatalogException,
    duckdb.DataError,
    duckdb.InvalidInputException,
)


def damaged(file: Path, fault: str) -> ModelError:
    return ModelError(
        f"{file} was edited or is damaged: {fault}. Restore a copy, export it again, or if it is "
        f"a full model, run: hierdb refit {file}"
    )


def note_row_counts(connection: Connection) -> None:
    write_settings(connection, row_counts=json.dumps(_row_counts(connection), sort_keys=True))


def check_shared_tables(connection: Connection, settings: Mapping[str, str], file: Path) -> None:
    with blaming_damage(file):
        found = _row_counts(connection)
        for table, rows in json.loads(settings.get("row_counts", "{}")).items():
            if found.get(table) != rows:
                raise damaged(file, f"the table _hierdb.{table} should have {rows:,} rows")
        limits = {"last_id": MAX_CATEGORIES, "deepest": MAX_PATH_DEPTH}
        refuse_faults(scripts.run(connection, "store/faults", **limits), file)


def refuse_faults(result: Connection, file: Path) -> None:
    """`result` has a row with the name of each faulty table."""
    for (table,) in result.fetchall():
        raise damaged(file, f"the table _hierdb.{table} holds impossible values")


@contextmanager
def blaming_damage(file: Path) -> Iterator[None]:
    """Around hierdb's own statements, which fail in these ways on no sound model."""
    try:
        yield
    except _SIGNS_OF_DAMAGE as error:
        if "hierdb: " in first_line(error):
            raise  # a stored macro's word on a call
        raise damaged(file, first_line(error).rstrip(".!")) from error


def _row_counts(connection: Connection) -> dict[str, int]:
    tables = [name for (name,) in connection.execute(_COUNTED_TABLES).fetchall()]
    query = "SELECT ?, count(*) FROM query_table(?)"
    values = [each for name in tables for each in (name, f'_hierdb."{name}"')]
    return dict(connection.execute(" UNION ALL ".join([query] * len(tables)), values).fetchall())
