"""Held-out folds of a model's own documents, and the models that never saw them."""

import tempfile
from collections.abc import Container, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import pyarrow as pa

from hierdb import methods
from hierdb.api.model import Model
from hierdb.api.refitting import rebuild
from hierdb.errors import InputError
from hierdb.methods import Method
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import attach
from hierdb.store.reading import Snapshot
from hierdb.store.settings import check_full, is_older_format
from hierdb.store.writing import new_model

FOLDS = 3


def held_out_rows(source: Snapshot, folds: int, numbers: range) -> dict[int, pa.Table]:
    """The rows (text, category) of each of those folds that has any to be judged on."""
    query = scripts.source("measure/held_out")
    with source.cursor() as cursor:
        found = {
            number: cursor.sql(query, params={"folds": folds, "held_out": number}).to_arrow_table()
            for number in numbers
        }
    if not any(map(len, found.values())):
        raise InputError(
            f"{source.file} has too few examples to hold any out: add more to its categories."
        )
    return {number: rows for number, rows in found.items() if len(rows)}


def model_without(
    source: Snapshot, folds: int, held_out: int | None, method: Method, values: Values
) -> AbstractContextManager[Model]:
    """A temporary model of all but one fold, with just what `method` takes."""
    prepared = [methods.find(name) for name in source.parameters]
    # The default also learns from whatever a user has loaded.
    users = [method, *(m for m in prepared if m.inputs and method.name == methods.DEFAULT)]
    wanted = {name for user in users for name in (user.name, *user.needs)}
    return _rebuilt(source, wanted, {method.name: values}, folds, held_out)


def up_to_date(model: Model) -> AbstractContextManager[Model]:
    """The model, or a temporary one in today's format if its own is older."""
    source = model.snapshot()
    if not is_older_format(source.settings):
        return nullcontext(model)
    check_full(source.settings, source.file)
    return _rebuilt(source, source.parameters, {}, 1, None)


@contextmanager
def _rebuilt(
    source: Snapshot,
    wanted: Container[str],
    changed: Mapping[str, Values],
    folds: int,
    held_out: int | None,
) -> Iterator[Model]:
    parameters = {name: source.parameters[name] for name in methods.METHODS if name in wanted}
    with tempfile.TemporaryDirectory(prefix="hierdb-") as folder:
        file = Path(folder, "fold.duckdb")
        with new_model(file, source.resources, replace=False) as connection:
            attach(connection, source.file, writable=False, alias="previous")
            rebuild(connection, {**parameters, **changed}, folds=folds, held_out=held_out)
        with Model(file, **vars(source.resources)) as model:
            yield model
