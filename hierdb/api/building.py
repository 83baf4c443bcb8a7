"""Build a model: read, count, derive, learn."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from hierdb.api import options
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.count import counting, staging
from hierdb.count.language import checked_language, store_language
from hierdb.errors import UsageError
from hierdb.methods import METHODS, assign, blend, find_all, preparing
from hierdb.parameters import Values
from hierdb.read.examples import read_examples
from hierdb.read.layout import Layout, Source
from hierdb.read.taxonomy import read_taxonomy
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.settings import write_settings
from hierdb.store.writing import new_model

log = logging.getLogger(__name__)


def build(
    model: File,
    examples: Source | Sequence[File] | None = None,
    *,
    taxonomy: Source | None = None,
    weight: str | None = None,
    language: str = "english",
    methods: str | Sequence[str] | None = None,
    parameters: Values | None = None,
    multi_label: bool | None = None,
    vectors: bool = True,
    semantic: bool = False,
    replace: bool = False,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Model:
    """Write the file `model` from labelled examples, a taxonomy, or both.

    `examples` is a file, a list of files, a DataFrame, an Arrow table or (text, path) pairs.
    Repeated rows count, and `weight` names a column that says how many rows each stands for.
    `methods` are prepared besides those that every model has. `parameters` are stored.
    `multi_label` says whether a text can have several categories; by default the examples show it.
    Without `vectors`, the default method has no word vectors, and nothing is downloaded for them.
    `semantic` adds a sentence embedding to the default method; the parameter `embedding` picks one.
    """
    sources, layout = options.sources(examples), options.layout(columns, weight)
    if not sources and taxonomy is None:
        raise UsageError("There is nothing to build from: give examples, a taxonomy, or both.")
    language = checked_language(language)
    if semantic:
        parameters = {"embedding": blend.DEFAULT_EMBEDDING, **(parameters or {})}
    if multi_label is not None:
        parameters = {**(parameters or {}), "multi_label": multi_label}
    if not vectors:
        parameters = {**(parameters or {}), "vectors": False}
    given = methods_to_prepare(methods, parameters)

    with new_model(Path(model), Resources(threads, memory), replace=replace) as connection:
        counting.install_text_macros(connection)
        store_language(connection, language)
        staging.begin(connection)
        _stage(connection, sources, taxonomy, layout, language)
        staging.settle(connection)
        counting.count_changes(connection)
        fit_counted(connection, given)
    return Model(model, threads=threads, memory=memory)


def methods_to_prepare(
    methods: str | Sequence[str] | None, parameters: Values | None
) -> Mapping[str, Values]:
    """Those that every model has and those asked for, each with its share of `parameters`."""
    asked = find_all(methods)
    chosen = [method for method in METHODS.values() if method.always or method in asked]
    return assign(parameters or {}, chosen)


def fit_counted(connection: Connection, parameters: Mapping[str, Values]) -> None:
    """Finish a model whose documents are counted, with the methods of `parameters`."""
    scripts.run(connection, "count/end")
    for name, values in parameters.items():
        preparing.prepare(connection, METHODS[name], values)
    write_settings(connection, changes_since_fit=0)
    preparing.publish(connection)


def _stage(
    connection: Connection,
    sources: list[Source],
    taxonomy: Source | None,
    layout: Layout,
    language: str,
) -> None:
    listing = None
    if taxonomy is not None:
        listing = read_taxonomy(taxonomy, layout.for_taxonomy(alone=not sources), language)
        staging.store_taxonomy(connection, listing)
    if sources:
        rows = read_examples(sources, layout, listing, closed=listing is not None)
        if isinstance(sources[0], str | os.PathLike):  # a program knows its own tables
            found, doubts = rows.describe()
            log.info("%s", found)
            rows.notes += doubts
        staging.stage_examples(connection, rows)
