"""Writes that are all or nothing: fill a draft beside the model, then rename it into place."""

import logging
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import duckdb

from hierdb.errors import ModelError
from hierdb.store import ownership, scripts, settings
from hierdb.store.access import Access
from hierdb.store.connection import Connection, Resources, attach, connect, first_line
from hierdb.store.reading import Snapshot
from hierdb.store.settings import check_full, is_export, write_settings
from hierdb.store.swapping import Swap, swapping

log = logging.getLogger(__name__)

# Every table takes a block at least, and with DuckDB's usual size that is most of a small model.
# Small blocks compress worse, so a large model keeps the usual ones.
SMALL_BLOCK_BYTES, SMALL_MODEL_ROWS = 2**14, 500_000


class NothingToWrite(Exception):
    """Raised inside a write, it ends the block quietly and leaves the file as it is."""


class Migration(NamedTuple):
    """Brings a model up to date before it is changed, in the same write."""

    is_due: Callable[[Mapping[str, str]], bool]
    fill: Callable[[Connection], None]
    """Fills an empty model from the one that is attached as `previous`."""


@contextmanager
def new_model(file: Path, resources: Resources, *, replace: bool) -> Iterator[Connection]:
    """A connection to an empty model, which becomes `file` if the block ends well."""
    with swapping(file) as swap:
        if swap.file.exists():
            swap.hold()
            if not replace:
                raise ModelError(f"{file} already exists. Add --replace to build over it.")
            swap.copy(swap.draft)
        with _drafting(swap, resources) as connection:
            _start_afresh(connection, swap)
            yield connection


@contextmanager
def rebuilt_model(file: Path, resources: Resources) -> Iterator[Connection]:
    """Like `new_model`, with the model that it replaces attached as `previous`."""
    with swapping(file) as swap:
        _copy_full_model(swap)
        with _drafting(swap, resources) as connection:
            _set_previous_aside(connection, swap)
            yield connection


@contextmanager
def updated_model(
    file: Path, resources: Resources, migration: Migration | None = None, *, scrub: bool = False
) -> Iterator[Connection]:
    """A connection to a copy of the model, which becomes `file` if the block ends well.

    With `scrub`, no trace of deleted rows stays in the file. That costs writing all of it again.
    """
    with suppress(NothingToWrite), swapping(file) as swap:
        _copy_full_model(swap)
        with _drafting(swap, resources) as connection:
            if migration and migration.is_due(swap.settings):
                _set_previous_aside(connection, swap)
                migration.fill(connection)
            yield connection
            if scrub:
                _scrub_if_possible(connection, swap)


@contextmanager
def derived_model(
    source: Path, content: Path, file: Path, resources: Resources
) -> Iterator[Connection]:
    """A connection to a copy of hierdb's part of `content`, which, scrubbed, becomes `file`.

    `content` is `source`, or a private model that was made from it.
    """
    with swapping(file) as swap:
        if swap.file.exists():
            _check_replaceable(swap, source)
        with closing(Snapshot(content, resources)):  # keeps other programs from writing to it
            shutil.copyfile(content, swap.draft)
        with _drafting(swap, resources, Access.of(source)) as connection:
            ownership.drop_objects(connection, ours=False)
            yield connection
            rows = scripts.scalar(connection, "SELECT sum(estimated_size) FROM duckdb_tables()")
            _scrub(connection, swap, SMALL_BLOCK_BYTES if rows < SMALL_MODEL_ROWS else None)


def _check_replaceable(swap: Swap, source: Path) -> None:
    """Only an export that holds nothing of anyone's own may be written over by another."""
    swap.hold()
    with closing(Snapshot(swap.file, Resources())) as snapshot, snapshot.cursor() as cursor:
        faults = {
            "is the model itself": source.exists() and swap.file.samefile(source),
            "is a full model, with documents": not is_export(swap.settings),
            "holds tables or macros of your own": ownership.objects(cursor, ours=False),
        }
    for fault, found in faults.items():
        if found:
            raise ModelError(f"{swap.file} {fault}. Write to another file.")


def _copy_full_model(swap: Swap) -> None:
    swap.hold()
    check_full(swap.settings, swap.file)
    swap.copy(swap.draft)


@contextmanager
def _drafting(
    swap: Swap, resources: Resources, source: Access | None = None
) -> Iterator[Connection]:
    with connect(resources, swap.spill) as connection:
        _open_draft(connection, swap)
        yield connection
        connection.execute("CHECKPOINT model")
    swap.finish(source)


def _open_draft(connection: Connection, swap: Swap) -> None:
    attach(connection, swap.draft, writable=True)
    connection.execute("USE model")


def _close_draft(connection: Connection) -> None:
    connection.execute("CHECKPOINT model; USE memory; DETACH model")


def _set_previous_aside(connection: Connection, swap: Swap) -> None:
    """Attach the draft as `previous`, and start another."""
    _close_draft(connection)
    previous = swap.draft.rename(swap.scratch / "previous.duckdb")
    attach(connection, previous, writable=False, alias="previous")
    swap.copy(swap.draft)
    _open_draft(connection, swap)
    _start_afresh(connection, swap)


def _start_afresh(connection: Connection, swap: Swap) -> None:
    """Leave only what analysts added, and hierdb's tables, empty."""
    if swap.settings:
        ownership.drop_objects(connection, ours=True)
        _scrub_if_possible(connection, swap)
    scripts.create_tables(connection)
    write_settings(connection, format_version=settings.FORMAT_VERSION)


def _scrub(connection: Connection, swap: Swap, block_size: int | None = None) -> None:
    """DuckDB keeps deleted rows in freed blocks, so copy the live ones to a new file."""
    clean = swap.scratch / "clean.duckdb"
    attach(connection, clean, writable=True, alias="clean", block_size=block_size)
    connection.execute("COPY FROM DATABASE model TO clean; CHECKPOINT clean; DETACH clean")
    connection.execute("USE memory; DETACH model")
    clean.replace(swap.draft)
    _open_draft(connection, swap)


def _scrub_if_possible(connection: Connection, swap: Swap) -> None:
    try:
        _scrub(connection, swap)
    except (duckdb.IntegrityError, duckdb.ProgrammingError, duckdb.NotSupportedError) as error:
        # Such as an analyst's table with a foreign key to itself. Keeping that matters more.
        log.warning(
            "DuckDB cannot copy one of your own tables in %s (%s). It is kept, but removed texts "
            "may stay in the file's unused space.",
            swap.file,
            first_line(error),
        )
