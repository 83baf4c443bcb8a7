"""A table or view in another DuckDB file."""

from collections.abc import Iterator

import duckdb
from sqlglot import exp

from hierdb.errors import InputError
from hierdb.read.columns import choose_table
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, numbered

# DuckDB counts a batch in rows, whatever their size, so long texts need a modest number.
FETCHED_ROWS = 20_000
_CORE_ONLY: dict = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_TABLES = """
    SELECT schema_name, table_name, list(column_name)
    FROM duckdb_columns() WHERE database_name = 'source' GROUP BY ALL ORDER BY ALL
"""


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    try:
        with duckdb.connect(config=_CORE_ONLY) as connection:
            path = exp.Literal.string(str(file.path.resolve())).sql("duckdb")
            connection.execute(f"ATTACH {path} AS source (READ_ONLY, TYPE duckdb); USE source")
            connection.execute("SET enable_progress_bar = false")
            columns, tables = {}, {}
            for schema, table, names in connection.execute(_TABLES).fetchall():
                name = table if schema == "main" else f"{schema}.{table}"
                columns[name] = names
                tables[name] = exp.table_(table, schema, "source", quoted=True)
            chosen = tables[choose_table(columns, request, file.name, "table")]
            result = connection.sql(exp.select("*").from_(chosen).sql("duckdb"))
            # The method was renamed in DuckDB 1.5.
            reader = (getattr(result, "to_arrow_reader", None) or result.arrow)(FETCHED_ROWS)
            yield from numbered(reader, reader.schema)
    except duckdb.Error as error:
        reason = str(error).partition("\n")[0]
        if "already attached" in reason:
            reason = "this process has it open. Close it, or pass connection.table(NAME) instead."
        raise InputError(f"{file.name} cannot be read: {reason}") from None
