"""Build a model again from what it stores: to refit it, to hold out a fold, or to migrate it."""

import logging
from collections.abc import Mapping, Sequence

from hierdb.api.building import fit_counted
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.api.targets import file_of, reopened
from hierdb.count import counting, staging
from hierdb.count.language import has_other_stemmer, store_language
from hierdb.methods import METHODS, assign, find, find_all
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.ownership import quoted
from hierdb.store.sampled import refuse_sample
from hierdb.store.settings import is_older_format, read_parameters, read_settings
from hierdb.store.writing import Migration, rebuilt_model

log = logging.getLogger(__name__)


def refit(
    model: File | Model,
    *,
    methods: str | Sequence[str] | None = None,
    parameters: Values | None = None,
    threads: int | None = None,
    memory: str | None = None,
) -> Model:
    """Learn everything again, so that the model answers as a fresh build of it would.

    `methods` are prepared besides those that it has. `parameters` replace the stored ones.
    """
    asked, resources = find_all(methods), Resources(threads, memory)
    with rebuilt_model(file_of(model), resources) as connection:
        settings, stored = _previous(connection)
        refuse_sample(settings, file_of(model))
        chosen = [m for m in METHODS.values() if m.always or m in asked or m.name in stored]
        given = assign(parameters or {}, chosen)
        rebuild(
            connection, {name: stored.get(name, {}) | given[name] for name in given}, repin=True
        )
    return reopened(model, resources)


def rebuild(
    connection: Connection,
    parameters: Mapping[str, Values],
    *,
    folds: int = 1,
    held_out: int | None = None,
    repin: bool = False,
) -> None:
    """Fill an empty model from `previous`, less one fold, with the methods of `parameters`.

    With `repin`, an embedding is taken as it is now, rather than as it was.
    """
    settings, _ = _previous(connection)
    counting.install_text_macros(connection)
    staging.begin(connection)
    scripts.run(connection, "store/previous", folds=folds, held_out=held_out)
    staging.store_taxonomy(connection, connection.sql("FROM work_listing").to_arrow_table())
    store_language(connection, settings["language"])
    connection.execute("DELETE FROM _hierdb.settings WHERE name = 'embedding_pin' AND ?", [repin])
    for method in map(find, parameters):
        if method.inputs:
            scripts.create_tables(connection, method.sql_name)
        for table in method.inputs + (() if is_older_format(settings) else method.reusable):
            old, new = (quoted(database, "_hierdb", table) for database in ("previous", "model"))
            connection.execute(f"INSERT INTO {new} FROM {old}")
    if "probase" in parameters and is_older_format(settings):
        scripts.run(connection, "text/phrases")
        scripts.run(connection, "concepts/respell")
    staging.settle(connection)
    counting.count_changes(connection)
    if "sample" in settings and held_out is None:
        scripts.run(connection, "store/previous_counts")
    if held_out is None and not is_older_format(settings):
        scripts.run(connection, "store/previous_sample")
    connection.execute("DETACH previous")
    fit_counted(connection, parameters)


def _previous(connection: Connection) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """The settings and the parameters of `previous`, with the methods in the order of fitting."""
    connection.execute("USE previous")
    settings, stored = read_settings(connection), read_parameters(connection)
    connection.execute("USE model")
    return settings, {name: stored[name] for name in METHODS if name in stored}


def _migrate(connection: Connection) -> None:
    settings, stored = _previous(connection)
    cause = "an older file format" if is_older_format(settings) else "another release of PyStemmer"
    log.info("The model was written with %s, so it is first built again from what it holds.", cause)
    rebuild(connection, stored)


MIGRATION = Migration(
    lambda settings: is_older_format(settings) or has_other_stemmer(settings), _migrate
)
