"""A user's own query on a model."""

import re

import duckdb
import pyarrow as pa

from hierdb.errors import UsageError
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot

# The model is attached read-only, so these can change temporary tables alone. COPY could write
# over its file, ATTACH could open it again, and SET would reach its other users in this process.
_HARMLESS = {"SELECT", "CREATE", "INSERT", "UPDATE", "DELETE", "ALTER", "DROP"}
_COMMENTS = r"(?:\s|--[^\n]*\n)*"
_EXPLAIN = re.compile(rf"{_COMMENTS}EXPLAIN\s+(?:ANALY[SZ]E\s)?", re.IGNORECASE)
_COPY = re.compile(r"\bCOPY\s*\(", re.IGNORECASE)
_SET_VARIABLE = re.compile(rf"{_COMMENTS}SET\s+VARIABLE\s", re.IGNORECASE)


def run_query(snapshot: Snapshot, query: str) -> pa.Table:
    """The rows of the last statement."""
    with snapshot.cursor() as cursor:
        try:
            _check_read_only(cursor, query)
            result = cursor.sql(query)
            return pa.table({}) if result is None else result.to_arrow_table()
        except duckdb.OutOfMemoryException:
            raise  # the cursor words this one
        except duckdb.Error as error:
            raise UsageError(str(error).removeprefix("Invalid Input Error: hierdb: ")) from None


def _check_read_only(cursor: Connection, query: str) -> None:
    statements = cursor.extract_statements(query)
    if not statements:
        raise UsageError("The query is empty.")
    for statement in statements:
        kind = statement.type.name
        if kind == "MULTI":  # how DuckDB 2 reports any statement that holds a PIVOT
            kind = "COPY" if _COPY.search(statement.query) else "SELECT"
        if explaining := _EXPLAIN.match(statement.query):  # with ANALYZE, it runs what follows
            _check_read_only(cursor, statement.query[explaining.end() :])
        elif kind not in _HARMLESS and not _SET_VARIABLE.match(statement.query):
            raise UsageError(
                f"The query is run read-only, so it cannot use {kind}. "
                "--output saves its rows, and any DuckDB client can do the rest."
            )
