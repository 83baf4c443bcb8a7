"""Build a model: read, count, derive, learn."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from hierdb.api import options
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.count import counting, staging
from hierdb.count.language import checked_language, store_language
from hierdb.errors import UsageError
from hierdb.methods import METHODS, assign, find_all, preparing
from hierdb.parameters import Values
from hierdb.read.examples import read_examples
from hierdb.read.layout import Source
from hierdb.read.taxonomy import read_taxonomy
from hierdb.store.connection import Resources
from hierdb.store.writing import new_model


def build(
    model: File,
    examples: Source | Sequence[File] | None = None,
    *,
    taxonomy: Source | None = None,
    language: str = "english",
    methods: str | Sequence[str] | None = None,
    parameters: Values | None = None,
    replace: bool = False,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Model:
    """Write the file `model` from labelled examples, a taxonomy, or both.

    `examples` is a file, a list of files, a DataFrame, an Arrow table or (text, path) pairs.
    `methods` are prepared besides those that every model has. `parameters` are stored.
    """
    sources, layout = options.sources(examples), options.layout(columns)
    if not sources and taxonomy is None:
        raise UsageError("There is nothing to build from: give examples, a taxonomy, or both.")
    language = checked_language(language)
    asked = find_all(methods)
    chosen = [method for method in METHODS.values() if method.always or method in asked]
    given = assign(parameters or {}, chosen)

    with new_model(Path(model), Resources(threads, memory), replace=replace) as connection:
        counting.install_text_macros(connection)
        store_language(connection, language)
        known = None
        if taxonomy is not None:
            staging.store_taxonomy(connection, read_taxonomy(taxonomy, layout))
            known = staging.known_categories(connection)
        rows = read_examples(sources, layout, known, known is not None) if sources else None
        staging.stage_examples(connection, rows)
        staging.store_examples(connection)
        counting.count_changes(connection)
        for method in chosen:
            preparing.prepare(connection, method, given[method.name])
        preparing.publish(connection)
    return Model(model, threads=threads, memory=memory)
