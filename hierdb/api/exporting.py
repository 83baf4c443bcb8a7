"""Write a copy of a model that can classify, and holds none of its documents."""

import logging
from pathlib import Path

from hierdb.api.folds import up_to_date
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.api.targets import file_of
from hierdb.methods import preparing
from hierdb.store import scripts
from hierdb.store.connection import Resources
from hierdb.store.ownership import quoted
from hierdb.store.settings import is_export, read_settings
from hierdb.store.writing import derived_model

log = logging.getLogger(__name__)


def export(
    model: File | Model,
    out: File,
    *,
    exact: bool = False,
    threads: int | None = None,
    memory: str | None = None,
) -> Model:
    """Write the file `out`: the model without the training texts or your own tables.

    It still holds their vocabulary. A large model's weights are rounded, which changes a few close
    answers, unless it is to be `exact`. An earlier export at `out` is replaced.
    """
    with (
        Model(file_of(model), threads=threads, memory=memory) as given,
        up_to_date(given) as source,
        derived_model(given.file, source.file, Path(out), Resources(threads, memory)) as connection,
    ):
        preparing.check(connection, given.file)
        if not exact and not is_export(read_settings(connection)):
            for method, values in preparing.prepared(connection):
                if method.narrow:
                    method.narrow(connection, values)
        for (table,) in scripts.run(connection, "store/export").fetchall():
            name = quoted("_hierdb", table)
            connection.execute(f"DELETE FROM {name} WHERE term IN (FROM work_private_terms)")
        if len(connection.table("_hierdb.blend_embeddings")):
            log.warning("The export holds examples' sentence embeddings, which tell much of them.")
        for method, _ in preparing.prepared(connection):
            if method.document_tables:
                preparing.withdraw(connection, method)
                log.warning("The export lacks %s, which needs the documents.", method.name)
        preparing.publish(connection)
    return Model(out, threads=threads, memory=memory)
