"""A table or view in another DuckDB file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from sqlglot import exp

from hierdb.errors import InputError
from hierdb.limits import ROW_BYTES
from hierdb.read.columns import choose_table
from hierdb.read.confinement import Caps, confined
from hierdb.read.expansion import check_expansion, metered
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, numbered

# DuckDB counts a batch in rows, whatever their size, so long texts need a modest number.
FETCHED_ROWS = 20_000
_CORE_ONLY: dict = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_TABLES = """
    SELECT
        schema_name,
        table_name,
        list(column_name),
        any_value(table_oid) IN (SELECT view_oid FROM duckdb_views())
    FROM duckdb_columns() WHERE database_name = 'source' GROUP BY 1, 2 ORDER BY 1, 2
"""


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    columns, tables = {}, {}
    with _attached(file, {}) as connection:
        for schema, table, names, is_view in connection.execute(_TABLES).fetchall():
            name = table if schema == "main" else f"{schema}.{table}"
            columns[name] = names
            tables[name] = exp.table_(table, schema, "source", quoted=True), is_view
    chosen, is_view = tables[choose_table(columns, request, file.name, "table")]
    query = exp.select("*").from_(chosen).sql("duckdb")
    # A view is a query, perhaps on other files, so the size of this one cannot bound it.
    return _fetch(file, query, {}) if is_view else confined(_fetch_table, file, query, request)


def _fetch_table(file: InputFile, query: str, request: Request) -> Iterator[Rows]:
    # By default, DuckDB's threads and cache alone could fill the cap.
    frugal = {"threads": 1, "memory_limit": f"{Caps.of(file).bytes // 2}B"}
    with _attached(file, frugal) as connection:
        check_expansion(file.name, file.size, ROW_BYTES * len(connection.sql(query)))
    return metered(_fetch(file, query, frugal), file, request)


def _fetch(file: InputFile, query: str, settings: dict) -> Iterator[Rows]:
    with _attached(file, settings) as connection:
        reader = connection.sql(query).to_arrow_reader(FETCHED_ROWS)
        yield from numbered(reader, reader.schema)


@contextmanager
def _attached(file: InputFile, settings: dict) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        with (
            tempfile.TemporaryDirectory(prefix="hierdb-") as private,
            duckdb.connect(
                config=_CORE_ONLY | settings | {"temp_directory": private}
            ) as connection,
        ):
            path = exp.Literal.string(str(file.path.resolve())).sql("duckdb")
            connection.execute(f"ATTACH {path} AS source (READ_ONLY, TYPE duckdb); USE source")
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.Error as error:
        reason = str(error).partition("\n")[0]
        if "already attached" in reason:
            reason = "this process has it open. Close it, or pass connection.table(NAME) instead."
        raise InputError(f"{file.name} cannot be read: {reason}") from None
