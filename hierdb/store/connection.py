"""Connections to model files."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from hierdb.errors import HierDBError, ModelError, UsageError
from hierdb.store.temporary import private_folder

Connection = duckdb.DuckDBPyConnection

# DuckDB 2 would otherwise write files that 1.x cannot open.
STORAGE_VERSION = "v1.4.0"
MOST_THREADS = 4096

# DuckDB takes a backslash for a slash on every system, and a path has to be UTF-8.
_UNREADABLE = "\ud800-\udfff" + ("" if os.sep == "\\" else r"\\")
# It also takes a question mark for the start of a URL's query, and then misplaces its log.
_UNWRITABLE = _UNREADABLE + "?"


@dataclass(frozen=True)
class Resources:
    """Caps on what hierdb uses. None leaves the choice to DuckDB."""

    threads: int | None = None
    memory: str | None = None


def connect(resources: Resources, spill_folder: Path | None = None) -> Connection:
    """An empty in-memory database to attach files to.

    `duckdb.connect(file)` would return a cached instance, which after an update is the old file.
    """
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
    }
    if resources.threads is not None:
        if not 1 <= resources.threads <= MOST_THREADS:
            raise UsageError(
                f"threads must be 1 or more, and at most {MOST_THREADS:,}, not {resources.threads}."
            )
        config["threads"] = resources.threads
    connection = duckdb.connect(config=config)
    connection.execute("SET enable_progress_bar = false")
    # DuckDB lets everyone read what it spills, so that goes inside a private folder.
    spill_folder = spill_folder or private_folder(connection) / "spill"
    connection.execute("SET temp_directory = ?", [str(spill_folder)])
    if resources.memory is not None:
        try:
            connection.execute("SET memory_limit = ?", [resources.memory])
        except duckdb.Error:
            raise UsageError(
                f"memory must be a size such as 500MB or 4GB, not {resources.memory!r}."
            ) from None
    return connection


def attach(
    connection: Connection,
    file: Path,
    *,
    writable: bool,
    alias: str = "model",
    block_size: int | None = None,
) -> None:
    check_path(file.absolute(), writable=writable)
    # ATTACH takes no parameters, and importing sqlglot to quote one string would double start-up.
    literal = "'" + str(file.absolute()).replace("'", "''") + "'"
    mode = f"STORAGE_VERSION '{STORAGE_VERSION}'" if writable else "READ_ONLY"
    if block_size:
        mode += f", BLOCK_SIZE {block_size:d}"
    status = None if writable else file.stat()
    try:
        connection.execute(f"ATTACH {literal} AS {alias} (TYPE duckdb, {mode})")
    except duckdb.Error as error:
        if "lock" in str(error).lower().replace("block", "") or "conflict" in str(error):
            raise ModelError(
                f"{file} is open in another program. Close it there, or have that program "
                "open it read-only, and try again."
            ) from error
        raise ModelError(
            f"{file} is not a hierdb model, or it is damaged: {first_line(error)}"
        ) from error
    # DuckDB reads a block only when it is needed, so it opens a file that has lost its end.
    # If a write has replaced the file since the first look, the sizes are not of the same one.
    query = "SELECT used_blocks * block_size FROM pragma_database_size() WHERE database_name = ?"
    if status and file.stat().st_ino == status.st_ino:
        ((used,),) = connection.execute(query, [alias]).fetchall()
        if used > status.st_size:
            raise ModelError(f"{file} is damaged: its end is missing. Copy or build it again.")


def check_path(file: Path, *, writable: bool) -> None:
    if odd := re.search(f"[{_UNWRITABLE if writable else _UNREADABLE}]", str(file)):
        raise ModelError(
            f"DuckDB cannot {'write' if writable else 'open'} {str(file)!r}, because of the "
            f"{odd[0]!r} in that path. Use a file name and a folder without it."
        )


def release_memory(connection: Connection) -> None:
    """Drop the blocks that DuckDB keeps cached, to leave room for work outside it."""
    # The setting reads back rounded down, so it is noted only once.
    connection.execute(
        "SET VARIABLE memory = coalesce(getvariable('memory'), current_setting('memory_limit'))"
    )
    with suppress(duckdb.OutOfMemoryException):
        connection.execute("SET memory_limit = '64MB'")
    connection.execute("SET memory_limit = getvariable('memory')")


@contextmanager
def plain_errors(file: Path) -> Iterator[None]:
    """Turn the failures that a user can mend into hierdb's own errors."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise HierDBError(
            "Out of memory. Allow more with --memory, or use fewer --threads."
        ) from error
    except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        raise ModelError(f"{file}: {first_line(error)}") from error
    except duckdb.InvalidInputException as error:
        _, ours, message = first_line(error).partition("hierdb: ")
        if not ours:
            raise
        raise UsageError(f"{message}.") from None


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
