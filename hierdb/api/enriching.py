"""Enrich a model: load a concept graph, and link its entities to the categories."""

import logging

from hierdb import progress
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.api.refitting import MIGRATION
from hierdb.api.targets import file_of, reopened
from hierdb.errors import InputError
from hierdb.methods import assign, blend, centroid, preparing, probase
from hierdb.parameters import Values
from hierdb.read.concepts import GRAPH, SIMILARITIES, Pairs
from hierdb.read.layout import Source
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.settings import read_parameters
from hierdb.store.writing import updated_model

log = logging.getLogger(__name__)


def enrich(
    model: File | Model,
    concepts: Source,
    *,
    similarities: Source | None = None,
    parameters: Values | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    memory: str | None = None,
) -> Model:
    """Give a model the entities of a concept graph, in place of any that it had.

    `concepts` has rows of (concept, entity, count), and `similarities` of (concept, concept,
    similarity). Each is a headerless TSV file, maybe gzipped, a table or a list of triples.
    This prepares the methods `centroid` and `probase`; `parameters` are theirs, and are stored.
    The default method is fitted again, to learn how far it can trust the entities.
    """
    resources = Resources(threads, memory)
    given = assign(parameters or {}, [centroid.METHOD, probase.METHOD])
    with updated_model(file_of(model), resources, MIGRATION) as connection:
        preparing.check(connection, file_of(model))
        scripts.create_tables(connection, "probase")
        scripts.run(connection, "text/phrases")
        _stage(connection, Pairs(concepts, GRAPH, encoding))
        with progress.task("Storing the graph"):
            scripts.run(connection, "concepts/load_graph")
        if similarities is not None:
            _load_similarities(connection, Pairs(similarities, SIMILARITIES, encoding))
        stored = read_parameters(connection)
        for method in (centroid.METHOD, probase.METHOD, blend.METHOD):
            values = stored.get(method.name, {}) | given.get(method.name, {})
            preparing.prepare(connection, method, values)
        preparing.publish(connection)
    return reopened(model, resources)


def _stage(connection: Connection, pairs: Pairs) -> None:
    connection.execute("CREATE TEMP TABLE work_pairs (first VARCHAR, second VARCHAR, value DOUBLE)")
    with progress.task("Reading rows") as advance:
        for table in pairs:
            connection.from_arrow(table).insert_into("work_pairs")
            advance(len(table))
    for note in pairs.notes():
        log.warning("%s", note)


def _load_similarities(connection: Connection, pairs: Pairs) -> None:
    _stage(connection, pairs)
    ((stored, unknown),) = scripts.run(connection, "concepts/load_similarities").fetchall()
    if not stored:
        raise InputError(f"No row of {pairs.name} names two concepts of the graph.")
    if unknown:
        log.warning("Rows of %s that name a concept not in the graph: %d.", pairs.name, unknown)
