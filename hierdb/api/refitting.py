"""Build a model again from the documents and the taxonomy that it stores."""

from collections.abc import Mapping, Sequence

from hierdb.api.building import count_and_fit
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.api.targets import file_of, reopened
from hierdb.count import counting, staging
from hierdb.count.language import store_language
from hierdb.methods import METHODS, assign, find, find_all
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.ownership import quoted
from hierdb.store.sampled import refuse_sample
from hierdb.store.settings import read_parameters, read_settings
from hierdb.store.writing import rebuilt_model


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
        connection.execute("USE previous")
        refuse_sample(read_settings(connection), file_of(model))
        stored = read_parameters(connection)
        connection.execute("USE model")
        chosen = [m for m in METHODS.values() if m.always or m in asked or m.name in stored]
        given = assign(parameters or {}, chosen)
        rebuild(connection, {name: stored.get(name, {}) | given[name] for name in given})
    return reopened(model, resources)


def rebuild(
    connection: Connection,
    parameters: Mapping[str, Values],
    *,
    folds: int = 1,
    held_out: int | None = None,
) -> None:
    """Fill an empty model from `previous`, less one fold, with the methods of `parameters`."""
    counting.install_text_macros(connection)
    staging.begin(connection)
    scripts.run(connection, "store/previous", folds=folds, held_out=held_out)
    staging.store_taxonomy(connection, connection.sql("FROM work_listing").to_arrow_table())
    store_language(connection, read_settings(connection)["language"])
    for method in map(find, parameters):
        if method.inputs:
            scripts.create_tables(connection, method.sql_name)
        for table in method.inputs:
            old, new = (quoted(database, "_hierdb", table) for database in ("previous", "model"))
            connection.execute(f"INSERT INTO {new} FROM {old}")
    connection.execute("DETACH previous")
    count_and_fit(connection, parameters)
