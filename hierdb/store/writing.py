"""Writes that are all or nothing: fill a file beside the model, then rename it into place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from hierdb.errors import ModelError
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources, attach, connect, plain_errors
from hierdb.store.reading import Snapshot
from hierdb.store.settings import FORMAT_VERSION, write_settings


@contextmanager
def new_model(file: Path, resources: Resources, *, replace: bool) -> Iterator[Connection]:
    """A connection to an empty model, which becomes `file` if the block ends well."""
    file = file.resolve()
    if not file.parent.is_dir():
        raise ModelError(f"Cannot write {file}: the folder {file.parent} does not exist.")
    with FileLock(file.with_name(f".{file.name}.lock")), plain_errors(file):
        if file.exists():
            Snapshot(file, resources).close()
            if not replace:
                raise ModelError(f"{file} already exists. Add --replace to build over it.")
        scratch = file.with_name(f".{file.name}.writing")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            draft = scratch / "draft.duckdb"
            with connect(resources, scratch / "spill") as connection:
                attach(connection, draft, writable=True)
                connection.execute("USE model")
                scripts.create_tables(connection)
                write_settings(connection, format_version=FORMAT_VERSION)
                yield connection
                connection.execute("CHECKPOINT model")
            # A log left by an interrupted write to the old file would make the new one unopenable.
            file.with_name(f"{file.name}.wal").unlink(missing_ok=True)
            os.replace(draft, file)  # noqa: PTH105
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
